import type { Change, Event, Fields } from "../engine/state.ts";
import type { Hasher } from "../platform/sha256.ts";

/** One line of the ledger. Records that the Python tool wrote have no `changes`. */
export interface LedgerRecord extends Event {
  prev: string;
  hash: string;
  changes?: Change[];
  /** Set on every record of a command but its last. */
  more?: true;
}

/** JSON with sorted keys and no spaces: the text that the digest covers. */
export function canonicalJson(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.toWellFormed());
  if (value === null || typeof value !== "object") return JSON.stringify(value) ?? "null";
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  let members = "";
  for (const key of Object.keys(value).sort()) {
    const member = (value as Fields)[key];
    if (member !== undefined) members += `,${JSON.stringify(key)}:${canonicalJson(member)}`;
  }
  return `{${members.slice(1)}}`;
}

/** The frozen digest: SHA-256 of the previous hash followed by the record, less its own hash. */
export function digest(prev: string, record: object, hasher: Hasher): string | Promise<string> {
  return hasher(prev + canonicalJson({ ...record, hash: undefined }));
}

// Python's reader would split a line at these.
const LINE_BREAKS = /[\x85\u2028\u2029]/g;

/** Hashes a record and gives its line: the canonical text, with `hash` added as the last key. */
export async function seal(
  record: Omit<LedgerRecord, "hash">,
  hasher: Hasher,
): Promise<{ hash: string; line: string }> {
  const canonical = canonicalJson(record);
  const hash = await hasher(record.prev + canonical);
  const text = canonical.replace(LINE_BREAKS, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return { hash, line: `${text.slice(0, -1)},"hash":"${hash}"}\n` };
}

/** Whether a record's hash is right. Our own lines hold the hashed text, so they need not be serialised again. */
export async function isIntact(line: string, record: LedgerRecord, prev: string, hasher: Hasher): Promise<boolean> {
  const ending = `,"hash":"${record.hash}"}`;
  if (line.endsWith(ending) && await hasher(`${prev}${line.slice(0, -ending.length)}}`) === record.hash) return true;
  return await digest(prev, record, hasher) === record.hash;
}

/** The record on a line, or `undefined` if the line is not a JSON object. */
export function parseRecord(line: string): LedgerRecord | undefined {
  try {
    const value = JSON.parse(line);
    return value !== null && typeof value === "object" && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
