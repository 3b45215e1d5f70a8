import { FIRST_MARK, type Lines } from "../commands/_core/lines.ts";

const MARKS = /[\ufdd0-\ufdd8]/g;
const ANSI = [0, 1, 2, 31, 32, 33, 34, 35, 36];
const GAP = "  ";

// Control characters, and those that break or reorder a line.
// deno-lint-ignore no-control-regex
const UNSAFE = /[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** What is known of the place where text is shown. */
export interface Screen {
  colour: boolean;
  /** Absent where lines may be of any length. */
  columns?: number;
}

/** Text that is safe to print, in colour or not. */
export function styled(text: string, colour: boolean): string {
  return text.replace(UNSAFE, (character) => /\s/.test(character) ? " " : "\ufffd")
    .replace(MARKS, (mark) => colour ? `\x1b[${ANSI[mark.charCodeAt(0) - FIRST_MARK]}m` : "");
}

/** The width of ASCII text. Anything else takes Unicode's tables, which are slow to load. */
function asciiWidth(text: string): number {
  // deno-lint-ignore no-control-regex
  return text.includes("\x1b") ? text.replace(/\x1b\[\d+m/g, "").length : text.length;
}

async function layOutTable(rows: string[][], columns: number): Promise<string[]> {
  const isMeasured = (column: number, row: string[]): boolean => column < row.length - 1 || columns < Infinity;
  const isAscii = rows.every((row) => row.every((cell, column) => !isMeasured(column, row) || !/[^\0-~]/.test(cell)));
  const widthOf = isAscii ? asciiWidth : (await import("./fit.ts")).widthOf;
  const widths: number[] = [];
  for (const row of rows) {
    row.slice(0, -1).forEach((cell, column) => widths[column] = Math.max(widths[column] ?? 0, widthOf(cell)));
  }
  const lines: string[] = [];
  for (const row of rows) {
    const start = row.slice(0, -1).map((cell, column) => cell + " ".repeat(widths[column] - widthOf(cell)) + GAP).join(
      "",
    );
    const last = row.at(-1) ?? "";
    const fits = columns === Infinity || widthOf(start + last) <= columns;
    lines.push(...fits ? [(start + last).trimEnd()] : (await import("./fit.ts")).hang(start, last, columns));
  }
  return lines;
}

/** Lines as they are printed: safe, with tables aligned, and their last column wrapped to the screen. */
export async function layOut(lines: Lines, { colour, columns = Infinity }: Screen): Promise<string[]> {
  const groups: (string | string[][])[] = [];
  for (const line of lines) {
    if (typeof line === "string") groups.push(styled(line, colour));
    if (!line || typeof line === "string") continue;
    const row = line.map((cell) => styled(cell, colour));
    const last = groups.at(-1);
    if (Array.isArray(last)) last.push(row);
    else groups.push([row]);
  }
  return (await Promise.all(groups.map((group) => typeof group === "string" ? group : layOutTable(group, columns))))
    .flat();
}

/** Lines as one text. */
export async function render(lines: Lines, screen: Screen): Promise<string> {
  return (await layOut(lines, screen)).map((line) => `${line}\n`).join("");
}

/** One JSON value on one line, with no character that a terminal would act on. */
export function renderJson(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value ?? null).replace(UNSAFE, escape)}\n`;
}
