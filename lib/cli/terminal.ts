import type { Faces, Io } from "../commands/_core/command.ts";
import type { Lines } from "../commands/_core/lines.ts";
import { writeAll } from "../platform/files.ts";
import type { Env } from "../platform/host.ts";
import { onInterrupt } from "../platform/interrupt.ts";
import { LiveView } from "./live-view.ts";
import { layOut, type Screen, styled } from "./render.ts";

/** Where the CLI's output goes. */
export interface Terminal extends Screen {
  out(text: string): void;
  err(text: string): void;
  io: Io;
}

/** The other faces, each loaded when it is asked for. */
export const FACES: Faces = {
  mcp: async (context) => (await import("../mcp/server.ts")).serveMcp(context),
  web: async (context, port) => (await import("../web/server.ts")).serveDashboard(context, port),
  completions: async (shell) => (await import("./completions.ts")).completionScript(shell),
};

function writer(stream: typeof Deno.stdout): (text: string) => void {
  return (text) => {
    try {
      writeAll(stream, new TextEncoder().encode(text));
    } catch (error) {
      // A reader that has left, or a terminal that was closed, must not end the work.
      if (!(error instanceof Deno.errors.BrokenPipe) && (error as { code?: string }).code !== "EIO") throw error;
    }
  };
}

async function readLine(): Promise<string> {
  const buffer = new Uint8Array(4096);
  return new TextDecoder().decode(buffer.subarray(0, await Deno.stdin.read(buffer) ?? 0)).trim();
}

/** This process's standard streams. */
export function processTerminal(env: Env): Terminal {
  const isScreen = Deno.stdout.isTerminal() && env.TERM !== "dumb";
  const isWatched = isScreen && Deno.stderr.isTerminal();
  const screen = { colour: isScreen && !env.NO_COLOR, columns: isScreen && Deno.consoleSize().columns || undefined };
  const view = new LiveView(writer(Deno.stderr), isWatched && screen.colour);
  let signal: AbortSignal | undefined;
  const ask = async (question: Lines): Promise<string> => {
    await view.show([]);
    view.print(`${(await layOut(question, screen)).join("\n")} `);
    const gaveUp = new Promise<string>((resolve) => signal?.addEventListener("abort", () => resolve("")));
    return Promise.race([readLine(), gaveUp]);
  };
  return {
    ...screen,
    out: writer(Deno.stdout),
    err: (text) => view.print(text),
    io: {
      progress: (line) => view.print(`${styled(line, view.colour)}\n`),
      live: isWatched ? (frame) => void view.show(frame).catch(() => {}) : undefined,
      ask: isWatched && Deno.stdin.isTerminal() ? ask : undefined,
      stdin: () => Deno.stdin.readable,
      interrupted: () => signal ??= onInterrupt(),
      faces: FACES,
    },
  };
}
