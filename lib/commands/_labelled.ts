import { clip } from "../engine/text.ts";
import { block } from "./_core/lines.ts";

/** The fields that have a value, indented, each behind its name. Unless `full`, long ones are clipped. */
export function labelled(fields: Partial<Record<string, string | null>>, full: boolean): string[] {
  return Object.entries(fields).flatMap(([name, value]) => {
    const [first, ...rest] = block(clip(value ?? "", full ? Infinity : 200), "");
    return first === undefined ? [] : [`  ${name}: ${first}`, ...rest.map((line) => `    ${line}`)];
  });
}
