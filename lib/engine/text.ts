import { EXIT, Refusal } from "./refusal.ts";

// Python's idea of white space, which the ledger's `detail` field follows.
// deno-lint-ignore no-control-regex
const WHITE_SPACE = /[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;

/** The text on one line, with single spaces. */
export function collapse(text: string): string {
  if (!/[^ -~]| {2}|^ | $/.test(text)) return text;
  const spaced = text.replace(WHITE_SPACE, " ");
  return spaced.slice(spaced.startsWith(" ") ? 1 : 0, spaced.endsWith(" ") ? -1 : undefined);
}

/** The first `limit` code points. */
export function cut(text: string, limit: number): string {
  return text.length <= limit ? text : [...text.slice(0, limit * 2)].slice(0, limit).join("");
}

/** The text, shortened to `limit` code points with a note of what `--full` would add. */
export function clip(text: string, limit = 600): string {
  const kept = cut(text, limit);
  return kept === text ? text : `${kept}... (+${[...text.slice(kept.length)].length} chars: --full)`;
}

/** `1 task`, `2 tasks`. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** The first few items, and how many more there are. */
export function sample(items: readonly string[], limit = 8): string {
  const rest = items.length - limit;
  return items.slice(0, limit).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** The longest line (a title, a name) and the longest text (a body, a command) that is stored, in characters. */
export const LIMITS = { line: 1_000, text: 1_000_000 } as const;

/** The text as one non-empty line of bounded length. `what` names it in the refusal. */
export function requireLine(text: string, what: string): string {
  const line = collapse(text);
  if (line === "") throw new Refusal("empty-text", `${what} is empty`, `Give ${what} some text.`, EXIT.usage);
  if (line.length > LIMITS.line) {
    const message = `${what} has ${line.length} characters, and the limit is ${LIMITS.line}`;
    throw new Refusal("too-long", message, "Shorten it, and put the detail in the body.", EXIT.usage);
  }
  return line;
}

/** The text, trimmed, or a refusal if that leaves nothing. `what` names it in the refusal. */
export function requireText(text: string | undefined, what: string): string {
  const trimmed = text?.trim();
  if (trimmed) return trimmed;
  throw new Refusal("empty-text", `${what} is ${text === undefined ? "missing" : "empty"}`, `Give ${what}.`);
}
