import { mapTexts } from "../../engine/bounds.ts";
import { clip } from "../../engine/text.ts";
import { block } from "../_core/lines.ts";

const FIELD_CHARACTERS = 200;

/** Records with each long text in them clipped, at any depth, unless `full`. */
export function clippedFields<T>(records: T[], full: boolean): T[] {
  return full ? records : mapTexts(records, (text) => clip(text, FIELD_CHARACTERS));
}

/** The fields that have a value, indented, each behind its name. */
export function labelled(fields: Partial<Record<string, string | null>>): string[] {
  return Object.entries(fields).flatMap(([name, value]) => {
    const [first, ...rest] = block(value ?? "", "");
    return first === undefined ? [] : [`  ${name}: ${first}`, ...rest.map((line) => `    ${line}`)];
  });
}
