import { EXIT, messageOf, Refusal } from "../engine/refusal.ts";
import { type Fields, isObject } from "../engine/state.ts";
import { readText } from "../platform/files.ts";

function syntaxError(text: string): string {
  try {
    JSON.parse(text);
    return "";
  } catch (error) {
    return messageOf(error);
  }
}

/** V8 names the line of every syntax error but an unexpected token or end. */
function faultyLine(text: string, error: string): number {
  const stated = /\(line (\d+) column \d+\)$/.exec(error);
  if (stated) return Number(stated[1]);
  const lines = text.trimEnd().split("\n");
  const failsBy = (last: number): boolean =>
    syntaxError(`${lines.slice(0, last + 1).join("\n")}\n`).startsWith("Unexpected token");
  return lines.findIndex((_, at) => failsBy(at)) + 1 || lines.length;
}

/** `Settings.json` as a person left it. A missing or empty file holds nothing. */
export class SettingsFile {
  readonly text: string;
  readonly fields: Fields;

  constructor(readonly path: string) {
    this.text = readText(path)?.trimEnd() || "{}";
    const error = syntaxError(this.text);
    if (error) {
      throw this.#broken(faultyLine(this.text, error), error.replace(/( in JSON)? at position .*|, \.*".*/s, ""));
    }
    const fields: unknown = JSON.parse(this.text);
    if (!isObject(fields)) throw this.#broken(1, "it must hold one JSON object");
    this.fields = fields;
  }

  /** The refusal of the value at a path of keys. */
  wrong(keys: readonly string[], expected: string): Refusal {
    const offset = keys.reduce((from, key) => Math.max(from, this.text.indexOf(JSON.stringify(key), from)), 0);
    return this.#broken(this.text.slice(0, offset).split("\n").length, `${keys.join(".")} must be ${expected}`);
  }

  /** The file's text after a change. Other keys keep their order, numbers their digits, and lines their endings. */
  edited(change: (fields: Fields) => void): string {
    const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };
    const verbatim = (_key: string, value: unknown, context?: { source: string }): unknown =>
      typeof value === "number" ? rawJSON(context!.source) : value;
    const fields: Fields = JSON.parse(this.text, verbatim);
    change(fields);
    return `${JSON.stringify(fields, null, 2)}\n`.replaceAll("\n", this.text.includes("\r\n") ? "\r\n" : "\n");
  }

  #broken(line: number, cause: string): Refusal {
    const hint = "Correct the file, or delete it to use the defaults. It was left as it is.";
    return new Refusal("bad-settings", `${this.path}, line ${line}: ${cause}`, hint, EXIT.usage);
  }
}
