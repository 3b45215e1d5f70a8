import type { Lines } from "../commands/_core/lines.ts";
import { layOut } from "./render.ts";

/** A block at the foot of the terminal that is drawn over in place. Other output goes above it. */
export class LiveView {
  #shown: string[] = [];
  #frames = 0;

  constructor(readonly write: (text: string) => void, readonly colour: boolean) {}

  /** Replaces the block. No lines take it away, at once. */
  async show(frame: Lines): Promise<void> {
    const number = ++this.#frames;
    if (frame.length === 0) return this.#draw("", []);
    const [{ clipToWidth }, lines] = await Promise.all([import("./fit.ts"), layOut(frame, { colour: this.colour })]);
    if (number !== this.#frames) return;
    // A line that wrapped, or a block taller than the screen, could not be reached to be drawn over.
    const { columns, rows } = Deno.consoleSize();
    const room = (rows || 24) - 1;
    const visible = lines.length > room
      ? [...lines.slice(0, room - 1), `... ${lines.length - room + 1} more lines`]
      : lines;
    this.#draw("", visible.map((line) => clipToWidth(line, (columns || 80) - 1)));
  }

  /** Prints text that stays. */
  print(text: string): void {
    this.#draw(text, this.#shown);
  }

  #draw(above: string, lines: string[]): void {
    const height = this.#shown.length;
    const back = height > 0 ? `\r\x1b[${height}A${above && "\x1b[J"}` : "";
    this.write(back + above + lines.map((line) => `${line}\x1b[K\n`).join("") + (height > 0 ? "\x1b[J" : ""));
    this.#shown = lines;
  }
}
