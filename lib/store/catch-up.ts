import { Refusal } from "../engine/refusal.ts";
import type { State } from "../engine/state.ts";
import { FORMAT, TEAM, TEAM_ID } from "../engine/team.ts";
import { isDiskError } from "../platform/files.ts";
import { type IndexDatabase, IndexError, type IndexMeta } from "./index-database.ts";
import { IndexWriter } from "./index-writer.ts";
import { committedHead, missingLedger, partedCopy } from "./kept-ledger.ts";
import type { TeamPaths } from "./layout.ts";
import { type Head, START, statLedger } from "./ledger-file.ts";
import { type Damage, type Scan, scanLedger, type ScanRange } from "./ledger-scan.ts";
import { mendTail } from "./ledger-tail.ts";
import { publish, stateAt } from "./publish.ts";
import type { Store } from "./store.ts";

const REPAIR = 'teamwork ledger repair --reason "why"';

/** What to do about a chain that does not verify. */
export function damageHint(paths: TeamPaths): string {
  const restore = partedCopy(paths)
    ? "Bring back the kept ledger with teamwork ledger restore"
    : "Restore Ledger.jsonl from a copy";
  return `${restore}, or put the damage on record with: ${REPAIR}`;
}

function damagedLedger(paths: TeamPaths, damage: readonly Damage[]): Refusal {
  if (statLedger(paths).size === 0) return missingLedger(paths);
  const others = damage.length > 1 ? `, and ${damage.length - 1} more` : "";
  return new Refusal("ledger-damaged", `the ledger does not verify: ${damage[0].problem}${others}`, damageHint(paths));
}

/** Refuses a ledger that a later version of the program wrote. */
export function refuseNewerFormat(state: State): void {
  const format = state.get(TEAM, TEAM_ID)?.format ?? FORMAT;
  if (format <= FORMAT) return;
  const message = `this team's ledger is in format ${format}, and this program reads up to format ${FORMAT}`;
  throw new Refusal("newer-format", message, "Upgrade teamwork. Nothing was changed.");
}

/** Refuses a ledger that verifies, but that the rules cannot work with. */
function refuseUnusable(state: State): void {
  refuseNewerFormat(state);
  if (state.head.n === 0 || state.get(TEAM, TEAM_ID)) return;
  const hint = `Restore Ledger.jsonl from a copy, or write a new team record with: ${REPAIR}`;
  throw new Refusal("no-team-record", "the ledger has no record of the team itself", hint);
}

/** The range that covers the whole ledger. */
export async function wholeLedger(paths: TeamPaths): Promise<ScanRange> {
  return { from: START, to: statLedger(paths).size, head: await committedHead(paths) };
}

/** Replays whole commands into the index, inside a transaction that it leaves open. */
export async function replay(
  database: IndexDatabase,
  paths: TeamPaths,
  range: ScanRange,
): Promise<[Scan, IndexWriter]> {
  const attempt = async (to: number): Promise<[Scan, IndexWriter, number]> => {
    database.begin();
    const writer = new IndexWriter(database);
    let applied = range.from.n;
    const apply = (): Promise<Scan> =>
      scanLedger(paths.ledger, { ...range, to }, (record, changes, n) => writer.apply(record, changes, applied = n));
    const scan = await (range.from.offset === 0 ? database.fill(apply) : apply());
    writer.flush();
    return [scan, writer, applied];
  };
  const [scan, writer, applied] = await attempt(range.to);
  if (applied === scan.end.n) return [scan, writer];
  // Half a command was applied. That is rare, and doing it over costs less than holding every command in memory.
  database.exec("ROLLBACK");
  return [scan, (await attempt(scan.end.offset))[1]];
}

/** How a transaction treats the ledger. */
export interface Purpose {
  writes: boolean;
  /** Trust no index, and refuse even damage that cannot have changed the state. */
  strict: boolean;
}

/**
 * Brings an index that is behind up to the ledger's last whole command, and returns that command's last record.
 * Throws an `IndexError` if the index cannot follow, as when the ledger was edited or replaced.
 */
export async function catchUp(store: Store, database: IndexDatabase, from: IndexMeta, purpose: Purpose): Promise<Head> {
  const { paths } = store;
  const stat = statLedger(paths);
  const isNew = from.offset === 0;
  if (!isNew && (stat.inode !== from.inode || stat.size <= from.offset)) throw new IndexError("the ledger has changed");
  const [scan, writer] = await replay(database, paths, { ...await wholeLedger(paths), from });
  const damage = scan.damage.filter((found) => purpose.strict || found.affectsState);
  if (damage.length > 0) throw isNew ? damagedLedger(paths, damage) : new IndexError("the ledger has forked");
  refuseUnusable(stateAt(store, database, scan.end));
  try {
    await mendTail(paths, scan);
  } catch (error) {
    if (purpose.writes || !isDiskError(error)) throw error;
    // The transaction stays open: this reader sees what was replayed, and none of it is kept.
    return scan.end;
  }
  if (scan.end.n > 0) await publish(store, database, { touched: writer.touched.values(), head: scan.end, isNew });
  else database.exec("COMMIT");
  return scan.end;
}
