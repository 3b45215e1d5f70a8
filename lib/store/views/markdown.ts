// The grammar that the Python tool's record files share, and how a record is written in it.
import { collapse } from "../../engine/text.ts";

export type Field = [name: string, value: string];

/** One record: a `##` heading and all that follows it. */
export interface Section {
  id: string;
  label: string;
  fields: Field[];
  /** The lists under `###` headings, by heading. */
  parts?: [heading: string, items: string[]][];
  body?: string;
}

/** How one type of file differs from the others. */
export interface Grammar {
  /** Matches a heading's text, and captures its id and its label. */
  heading: RegExp;
  /** What is written between the id and the label. */
  separator?: string;
  /**
   * What follows the heading. `body`: fields up to the first other line, then free text. `lists`: fields anywhere,
   * then `###` lists. `prose`: fields whose names have spaces, and whose values may run over several lines.
   */
  layout: "body" | "lists" | "prose";
}

// Wherever Python breaks a line, text could start a record of its own.
// deno-lint-ignore no-control-regex
export const LINE_BREAK = /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/;
// deno-lint-ignore no-control-regex
const CONTROLS = /[\0-\x08\x0e-\x1f\x7f-\x9f]/g;

/** The grammar of a file whose ids match a pattern. */
export function grammarOf(id: string, layout: Grammar["layout"]): Grammar {
  return { heading: new RegExp(`^(${id})\\s*[·:]?\\s*(.*)$`), layout };
}

/** Text as it is written inside a line. */
export function inline(text: string): string {
  return collapse(text).replace(CONTROLS, "\ufffd");
}

function bodyText(body: string): string {
  return body.trim().split(LINE_BREAK).map((line) => line.startsWith("##") ? ` ${line}` : line).join("\n")
    .replace(CONTROLS, "\ufffd");
}

/** A record's text, ending in a line feed. Nothing in its values can pass for another record, field or list item. */
export function writeSection({ id, label, fields, parts = [], body }: Section, { separator = " · " }: Grammar): string {
  const lines = [`## ${inline(id)}${label && separator + inline(label)}`];
  for (const [name, value] of fields) lines.push(`- ${name}: ${inline(value)}`);
  if (body?.trim()) lines.push("", bodyText(body));
  for (const [heading, items] of parts) {
    lines.push("", `### ${inline(heading)}`);
    for (const item of items) lines.push(`- ${inline(item)}`);
  }
  lines.push("");
  return lines.join("\n");
}
