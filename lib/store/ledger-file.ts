import { readText, syncFolder, unlessDiskFails, unlessMissing, writeAll } from "../platform/files.ts";
import type { TeamPaths } from "./layout.ts";

/** A place in the ledger, at the end of a command. */
export interface Position {
  offset: number;
  n: number;
  hash: string;
}

export const START: Position = { offset: 0, n: 0, hash: "" };

/** What the file system says of the ledger. `stamp` changes whenever the file does. */
export interface LedgerStat {
  size: number;
  inode: string;
  stamp: string;
}

/** Looks at the ledger without reading it. A missing one counts as empty. */
export function statLedger(paths: TeamPaths): LedgerStat {
  const info = unlessMissing(() => Deno.statSync(paths.ledger));
  if (!info) return { size: 0, inode: "", stamp: "" };
  const inode = String(info.ino);
  return { size: info.size, inode, stamp: `${inode} ${info.size} ${info.mtime?.getTime()} ${info.ctime?.getTime()}` };
}

/** One line of a file. `end` is the offset just past it and its line feed, if it has one. */
export interface Line {
  text: string;
  end: number;
  terminated: boolean;
}

const CHUNK_BYTES = 1 << 18;

/** Streams the lines between two offsets, in memory bounded by the longest line. */
export function* readLines(path: string, from = 0, to = Infinity): Generator<Line> {
  if (from >= to) return;
  using file = Deno.openSync(path);
  file.seekSync(from, Deno.SeekMode.Start);
  const decoder = new TextDecoder();
  let buffer = new Uint8Array(CHUNK_BYTES);
  let offset = from;
  let filled = 0;
  while (true) {
    if (filled === buffer.length) buffer = new Uint8Array(buffer.buffer.transfer(filled * 2));
    const count = file.readSync(buffer.subarray(filled, Math.min(buffer.length, to - offset)));
    if (!count) break;
    const bytes = buffer.subarray(0, filled += count);
    let start = 0;
    for (let end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1) {
      yield { text: decoder.decode(bytes.subarray(start, end)), end: offset + end + 1, terminated: true };
    }
    buffer.copyWithin(0, start, filled);
    offset += start;
    filled -= start;
  }
  if (filled > 0) yield { text: decoder.decode(buffer.subarray(0, filled)), end: offset + filled, terminated: false };
}

/** Appends text and syncs it, which is the commit point. If that fails, the ledger is left as it was. */
export function appendToLedger(paths: TeamPaths, pieces: Iterable<Uint8Array>): void {
  using file = Deno.openSync(paths.ledger, { write: true, create: true });
  const size = file.seekSync(0, Deno.SeekMode.End);
  try {
    for (const piece of pieces) writeAll(file, piece);
    file.syncDataSync();
  } catch (error) {
    file.truncateSync(size);
    throw error;
  }
  // A new file is only as safe as its entry in the folder. Not every system can sync one.
  if (size === 0) unlessDiskFails(() => syncFolder(paths.folder));
}

/** Cuts the ledger back to an offset. The bytes that are cut are kept in `Runtime/TornTails`. */
export function cutLedger(paths: TeamPaths, offset: number): void {
  // They were never committed, so a full disk must not keep the ledger from being cut.
  unlessDiskFails(() => {
    Deno.mkdirSync(paths.runtime, { recursive: true });
    using kept = Deno.openSync(`${paths.runtime}/TornTails`, { append: true, create: true });
    const encoder = new TextEncoder();
    for (const line of readLines(paths.ledger, offset)) writeAll(kept, encoder.encode(`${line.text}\n`));
  });
  Deno.truncateSync(paths.ledger, offset);
}

/** The last record known to have been committed. */
export type Head = Pick<Position, "n" | "hash">;

/** Reads the head file. It is not synced, so one that is missing or torn says nothing. */
export function readHead(paths: TeamPaths): Head | undefined {
  const [, n, hash] = /"n":\s*(\d+),\s*"hash":\s*"([0-9a-f]{64})"/.exec(readText(paths.head) ?? "") ?? [];
  return hash ? { n: Number(n), hash } : undefined;
}

/** Writes the head file, in place: replacing or truncating it would make the file system flush. */
export function writeHead(paths: TeamPaths, { n, hash }: Head): void {
  Deno.mkdirSync(paths.runtime, { recursive: true });
  using file = Deno.openSync(paths.head, { write: true, create: true });
  const bytes = new TextEncoder().encode(`{"n": ${n}, "hash": "${hash}"}\n`);
  writeAll(file, bytes);
  file.truncateSync(bytes.length);
}
