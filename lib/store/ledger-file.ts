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

/** Appends text and syncs it, which is the commit point. If that fails, the ledger is left as it was. */
export async function appendToLedger(paths: TeamPaths, pieces: Iterable<Uint8Array>): Promise<void> {
  using file = Deno.openSync(paths.ledger, { write: true, create: true });
  const size = file.seekSync(0, Deno.SeekMode.End);
  try {
    for (const piece of pieces) writeAll(file, piece);
    await file.syncData();
  } catch (error) {
    file.truncateSync(size);
    throw error;
  }
  // A new file is only as safe as its entry in the folder. Not every system can sync one.
  if (size === 0) unlessDiskFails(() => syncFolder(paths.folder));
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
