import { Refusal } from "../engine/refusal.ts";
import { type IndexDatabase, IndexError } from "./index-database.ts";
import { IndexWriter } from "./index-writer.ts";
import type { TeamPaths } from "./layout.ts";
import { appendToLedger, cutLedger, type Position, readHead, statLedger } from "./ledger-file.ts";
import { type Damage, type Scan, scanLedger, type ScanRange } from "./ledger-scan.ts";

/** The refusal of every command but `ledger verify` and `ledger repair` while the chain is broken. */
export function damagedLedger(damage: readonly Damage[]): Refusal {
  const others = damage.length > 1 ? `, and ${damage.length - 1} more` : "";
  return new Refusal(
    "ledger-damaged",
    `the ledger does not verify: ${damage[0].problem}${others}`,
    'Restore Ledger.jsonl from a copy, or put the damage on record with: teamwork ledger repair --reason "why"',
  );
}

/** Replays whole commands into the index, inside a transaction that it leaves open. */
export async function replay(
  database: IndexDatabase,
  paths: TeamPaths,
  range: ScanRange,
): Promise<[Scan, IndexWriter]> {
  const attempt = async (to: number): Promise<[Scan, IndexWriter]> => {
    database.exec("BEGIN");
    const writer = new IndexWriter(database);
    const scan = await scanLedger(
      paths,
      { ...range, to },
      (record, n) => writer.apply({ ...record, n }, record.changes),
    );
    writer.flush();
    return [scan, writer];
  };
  const [scan, writer] = await attempt(range.to);
  if (scan.end.offset === range.to) return [scan, writer];
  // Half a command was applied. That is rare, and doing it over costs less than holding every command in memory.
  database.exec("ROLLBACK");
  return [scan, (await attempt(scan.end.offset))[1]];
}

/** Makes the file end where its last whole command does, and returns that place. */
export function mendTail(paths: TeamPaths, { end, lacksLineFeed }: Scan): Position {
  if (end.offset < statLedger(paths).size) cutLedger(paths, end.offset);
  if (!lacksLineFeed) return end;
  appendToLedger(paths, ["\n"]);
  return { ...end, offset: end.offset + 1 };
}

/**
 * Brings the index up to the ledger's end, and returns that place with what it had to replay.
 * Throws an `IndexError` if the index cannot follow, as when the ledger was edited or replaced.
 */
export async function catchUp(
  database: IndexDatabase,
  paths: TeamPaths,
  mend: boolean,
): Promise<{ end: Position; replayed?: IndexWriter }> {
  const meta = database.meta();
  const stat = statLedger(paths);
  const isNew = meta.offset === 0;
  if (!isNew && stat.stamp === meta.stamp) return { end: meta };
  if (!isNew && (stat.inode !== meta.inode || stat.size <= meta.offset)) throw new IndexError("the ledger has changed");
  const [scan, replayed] = await replay(database, paths, { from: meta, to: stat.size, head: readHead(paths) });
  if (scan.damage.length > 0) throw isNew ? damagedLedger(scan.damage) : new IndexError("the ledger has forked");
  const end = mend ? mendTail(paths, scan) : scan.end;
  database.setMeta({ ...end, ...statLedger(paths) });
  database.exec("COMMIT");
  return { end, replayed };
}
