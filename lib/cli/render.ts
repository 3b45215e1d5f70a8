import { FIRST_MARK, type Lines } from "../commands/_core/lines.ts";

const MARKS = /[\ufdd0-\ufdd8]/g;
const ANSI = [0, 1, 2, 31, 32, 33, 34, 35, 36];

// Control characters, and those that break or reorder a line.
// deno-lint-ignore no-control-regex
const UNSAFE = /[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

function safe(text: string): string {
  return text.replace(UNSAFE, (character) => /\s/.test(character) ? " " : "\ufffd");
}

function align(rows: string[][]): string[] {
  const widthOf = (cell: string): number => cell.replace(MARKS, "").length;
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => widths[column] = Math.max(widths[column] ?? 0, widthOf(cell)));
  return rows.map((row) =>
    row.map((cell, column) => column === row.length - 1 ? cell : cell + " ".repeat(widths[column] - widthOf(cell)))
      .join("  ")
  );
}

/** Lines as text that is safe to print. */
export function render(lines: Lines, colour: boolean): string {
  const groups: (string | string[][])[] = [];
  for (const line of lines) {
    const last = groups.at(-1);
    if (typeof line === "string") groups.push(safe(line));
    else if (line && Array.isArray(last)) last.push(line.map(safe));
    else if (line) groups.push([line.map(safe)]);
  }
  return groups.flatMap((group) => typeof group === "string" ? group : align(group)).map((line) => `${line}\n`).join("")
    .replace(MARKS, (mark) => colour ? `\x1b[${ANSI[mark.charCodeAt(0) - FIRST_MARK]}m` : "");
}

/** One JSON value on one line, with no character that a terminal would act on. */
export function renderJson(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value ?? null).replace(UNSAFE, escape)}\n`;
}
