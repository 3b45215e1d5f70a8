import truncate from "cli-truncate";
import stringWidth from "string-width";
import wrap from "wrap-ansi";

/** Narrower than this, a wrapped column is harder to read than a line of its own. */
const NARROWEST = 24;

/** How many terminal columns text takes, with wide characters and emoji. */
export function widthOf(text: string): number {
  return stringWidth(text);
}

/** A row whose last cell is wrapped under itself, or below the row where that leaves too little room. */
export function hang(start: string, last: string, columns: number): string[] {
  const fitsBeside = columns - widthOf(start) >= NARROWEST;
  const indent = " ".repeat(fitsBeside ? widthOf(start) : 4);
  const [first, ...rest] = wrap(last, Math.max(1, columns - indent.length), { hard: true }).split("\n");
  const opening = fitsBeside ? [start + first] : [clipToWidth(start.trimEnd(), columns), indent + first];
  return [...opening, ...rest.map((line) => indent + line)].filter((line) => line.trim() !== "");
}

/** The line, cut with an ellipsis to fit. */
export function clipToWidth(line: string, columns: number): string {
  return truncate(line, columns);
}
