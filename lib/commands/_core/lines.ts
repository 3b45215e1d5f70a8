/**
 * One line of output. A list is a table row, aligned with the rows next to it; a false value is no line at all.
 * Line breaks and control characters inside a line are never printed, so an agent's text cannot forge another.
 */
export type Line = string | readonly string[] | false | null | undefined;
export type Lines = readonly Line[];

/** The styles, in the order of their marks. */
export const STYLES = ["plain", "bold", "dim", "red", "green", "yellow", "blue", "magenta", "cyan"] as const;

/** Styles travel inside text as the Unicode non-characters from here on, which the terminal face translates. */
export const FIRST_MARK = 0xfdd0;

/** Text in a style. It shows only on a terminal. */
export function paint(style: (typeof STYLES)[number], text: string): string {
  return String.fromCharCode(FIRST_MARK + STYLES.indexOf(style)) + text + String.fromCharCode(FIRST_MARK);
}

const STATE_STYLES: [(typeof STYLES)[number], string][] = [
  ["green", "done pass passing verified merged completed answered ok STOP"],
  ["red", "blocked fail failing failed stalled changes-requested"],
  ["yellow", "review selfcheck approved rate-limited waiting stale CONTINUE"],
  ["cyan", "doing working starting running delivered"],
  ["dim", "dropped stopped idle skipped closed"],
];

/** A status word in its usual colour. */
export function paintState(word: string): string {
  const style = STATE_STYLES.find(([, words]) => words.split(" ").includes(word))?.[0];
  return style ? paint(style, word) : word;
}

/** Text of several lines, each behind a prefix. */
export function block(text: string, prefix = "  "): string[] {
  return text.trim() === "" ? [] : text.trimEnd().split(/\r?\n/).map((line) => prefix + line);
}

/** Says what a bounded list left out, and how to get it. */
export function omittedNote(omitted: number, option = "--limit 0"): Line {
  return omitted > 0 && paint("dim", `... and ${omitted} more (${option} shows all)`);
}
