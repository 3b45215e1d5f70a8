import { Refusal } from "../engine/refusal.ts";
import { type Change, type Event, type Fields, isObject } from "../engine/state.ts";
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
function canonicalJson(value: unknown): string {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  const members = Object.keys(value).sort().filter((key) => (value as Fields)[key] !== undefined);
  return `{${members.map((key) => `${JSON.stringify(key)}:${canonicalJson((value as Fields)[key])}`).join(",")}}`;
}

/** A copy with sorted keys. Fractions are refused: languages print them differently, and so would hash them. */
function storable(value: unknown, key: string): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean" || Number.isSafeInteger(value)) return value;
  if (Array.isArray(value)) return value.map((item) => storable(item, key));
  const isPlain = typeof value === "object" && (Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype;
  if (!isPlain || Object.hasOwn(value, "__proto__")) {
    const hint = "The ledger holds text, whole numbers, booleans, null, lists and plain objects. Nothing was changed.";
    throw new Refusal("not-storable", `"${key}" cannot be stored as ${String(value)}`, hint);
  }
  const copy: Fields = {};
  for (const name of Object.keys(value).sort()) {
    const member = (value as Fields)[name];
    if (member !== undefined) copy[name.toWellFormed()] = storable(member, name);
  }
  return copy;
}

/** A record's changes as a replay will read them, and their canonical text; or a refusal if they cannot be stored. */
export function storedChanges(given: readonly Change[]): { changes: Change[]; text: string } {
  const changes = storable(given, "changes") as Change[];
  const text = JSON.stringify(changes);
  // JavaScript puts keys that are numbers first, in an order of its own.
  return { changes, text: /\{"\d+":/.test(text) ? canonicalJson(changes) : text };
}

/** The frozen digest: SHA-256 of the previous hash followed by the record, less its own hash. */
export function digest(prev: string, record: object, hasher: Hasher): string | Promise<string> {
  return hasher(prev + canonicalJson({ ...record, hash: undefined }));
}

// Python's reader would split a line at these.
const LINE_BREAKS = /[\x85\u2028\u2029]/g;

/** Hashes a record and gives its line: the canonical text, with `hash` added as the last key. */
export async function seal(
  { action, actor, detail, n, rev, role, target, ts }: Event,
  { changes, prev, more }: { changes: string; prev: string; more: boolean },
  hasher: Hasher,
): Promise<{ hash: string; line: string }> {
  const later = JSON.stringify({ detail, more: more || undefined, n, prev, rev, role, target, ts });
  const canonical = `${JSON.stringify({ action, actor }).slice(0, -1)},"changes":${changes},${later.slice(1)}`;
  const hash = await hasher(prev + canonical);
  const text = canonical.replace(LINE_BREAKS, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return { hash, line: `${text.slice(0, -1)},"hash":"${hash}"}\n` };
}

/** Whether a record's hash is right. Our own lines hold the hashed text, so they need not be serialised again. */
export async function isIntact(line: string, record: LedgerRecord, prev: string, hasher: Hasher): Promise<boolean> {
  const ending = `,"hash":"${record.hash}"}`;
  if (line.endsWith(ending) && await hasher(`${prev}${line.slice(0, -ending.length)}}`) === record.hash) return true;
  return await digest(prev, record, hasher) === record.hash;
}

function isChange(value: unknown): value is Change {
  if (!isObject(value) || typeof value.kind !== "string" || typeof value.id !== "string") return false;
  return value.op === "delete" || ((value.op === "put" || value.op === "patch") && isObject(value.value));
}

/** The changes of a record that can be applied. One that was edited may hold anything. */
export function changesOf({ changes }: LedgerRecord): Change[] {
  return Array.isArray(changes) ? changes.filter(isChange) : [];
}

/** The record on a line, or `undefined` if the line is not a JSON object. */
export function parseRecord(line: string): LedgerRecord | undefined {
  try {
    const value = JSON.parse(line);
    return isObject(value) ? value as unknown as LedgerRecord : undefined;
  } catch {
    return undefined;
  }
}
