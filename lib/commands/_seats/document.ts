import { dump, FAILSAFE_SCHEMA, loadAll, nullCoreTag, YAMLException } from "js-yaml";
import { Refusal } from "../../engine/refusal.ts";
import { isObject } from "../../engine/state.ts";
import { unlessMissing } from "../../platform/files.ts";

/** Some harnesses take the instructions as one argument, which Linux limits to 128 kB. */
const MOST_BYTES = 100_000;
const SCHEMA = FAILSAFE_SCHEMA.withTags(nullCoreTag);
const FRONT_MATTER_KEY = /^["']?(\w[\w -]*?)["']?\s*:/;

/** A Markdown file with YAML front matter, or without. */
export interface Document {
  path: string;
  /** The file exactly as it is saved. */
  text: string;
  /** By key, in lower case with underscores. Scalars stay as typed. */
  fields: Map<string, unknown>;
  body: string;
}

/** The refusal that gives a file's fault as `file:line: cause`. */
export function faultIn(path: string, line: number | undefined, cause: string): Refusal {
  const message = `${path}${line === undefined ? "" : `:${line}`}: ${cause}`;
  return new Refusal("bad-team-file", message, "Nothing was changed. Correct the file, and try again.");
}

function keyOf(typed: string): string {
  return typed.trim().toLowerCase().replace(/[- ]+/g, "_");
}

/** A text's lines, and where its front matter's two fences are; -1 for those that it lacks. */
function split(text: string): { lines: string[]; open: number; close: number } {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const first = lines.findIndex((line) => line.trim() !== "");
  const open = lines[first]?.trim() === "---" ? first : -1;
  const close = open < 0 ? -1 : lines.findIndex((line, at) => at > open && /^(---|\.\.\.)\s*$/.test(line));
  return { lines, open, close };
}

/** The number of the line that sets a field. */
export function lineOf({ text }: Pick<Document, "text">, key: string): number | undefined {
  const { lines, close } = split(text);
  const at = lines.slice(0, close + 1).findLastIndex((line) => keyOf(FRONT_MATTER_KEY.exec(line)?.[1] ?? "") === key);
  return at < 0 ? undefined : at + 1;
}

function loadFrontMatter(path: string, yaml: string, firstLine: number): Record<string, unknown> {
  try {
    const mapping = loadAll(yaml, { schema: SCHEMA })[0] ?? {};
    if (isObject(mapping)) return mapping;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw faultIn(path, firstLine + (error.mark?.line ?? 0), `the front matter is not YAML: ${error.reason}`);
  }
  throw faultIn(path, firstLine, "the front matter must be lines of `key: value`, with a space after the colon");
}

/** Reads a document from its text. */
export function parseDocument(path: string, text: string): Document {
  if (new Blob([text]).size > MOST_BYTES) throw tooLarge(path);
  if (text.includes("\0")) throw faultIn(path, undefined, "it is not UTF-8 text; save it as UTF-8");
  const { lines, open, close } = split(text);
  if (open >= 0 && close < 0) throw faultIn(path, open + 1, "the front matter has no closing --- line");
  const mapping = open < 0 ? {} : loadFrontMatter(path, lines.slice(open + 1, close).join("\n"), open + 2);
  const fields = new Map<string, unknown>();
  for (const [typed, value] of Object.entries(mapping)) {
    const key = keyOf(typed);
    if (fields.has(key)) throw faultIn(path, lineOf({ text }, key), `${key} is given twice`);
    fields.set(key, value);
  }
  return { path, text, fields, body: lines.slice(close + 1).join("\n").trim() };
}

function tooLarge(path: string): Refusal {
  return faultIn(path, undefined, `it is over the limit of ${MOST_BYTES} bytes`);
}

/** The document at a path, if there is one. */
export function readDocument(path: string): Document | undefined {
  const info = unlessMissing(() => Deno.statSync(path));
  if (!info) return undefined;
  if (!info.isFile) throw faultIn(path, undefined, "it is not a file");
  if (info.size > MOST_BYTES) throw tooLarge(path);
  const bytes = Deno.readFileSync(path);
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw faultIn(path, undefined, "it is not UTF-8 text; save it as UTF-8");
  }
  return parseDocument(path, text);
}

/** A field's text. One that is absent or empty has none. */
export function textField(document: Document, key: string): string | undefined {
  const value = document.fields.get(key) ?? "";
  if (typeof value === "string") return value.trim() || undefined;
  throw faultIn(document.path, lineOf(document, key), `${key} must be one value, not a list or a mapping`);
}

function withField(document: Document, key: string, value: string | boolean): Document {
  const { lines, open, close } = split(document.text);
  const first = lines.slice(open + 1, close).find((line) => !/^\s*(#|$)/.test(line));
  if (first && !FRONT_MATTER_KEY.test(first)) {
    throw faultIn(
      document.path,
      open + 2,
      "options can change only front matter with one unindented `key: value` a line",
    );
  }
  const start = (lineOf(document, key) ?? close + 1) - 1;
  const next = lines.findIndex((line, at) => at > start && /^\S/.test(line));
  lines.splice(start, start === close ? 0 : next - start, ...value === "" ? [] : [dump({ [key]: value }).trimEnd()]);
  return parseDocument(document.path, lines.join("\n"));
}

/** The document with some fields set (to "" removes one) and perhaps a new body. Comments and line endings stay. */
export function editDocument(original: Document, fields: Record<string, string | boolean>, body?: string): Document {
  const { path, text } = original;
  const changes = Object.entries(fields).filter(([key, value]) => String(value) !== (textField(original, key) ?? ""));
  const hasNewBody = body !== undefined && body !== original.body;
  if (changes.length === 0 && !hasNewBody) return original;
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  let edited = split(text).open < 0 ? parseDocument(path, `---\n---\n${text.slice(mark.length)}`) : original;
  for (const [key, value] of changes) edited = withField(edited, key, value);
  const { lines, close } = split(edited.text);
  const kept = (hasNewBody ? [...lines.slice(0, close + 1), body, ""] : lines).join("\n");
  return parseDocument(path, mark + kept.replaceAll("\n", /\r\n?/.exec(text)?.[0] ?? "\n"));
}
