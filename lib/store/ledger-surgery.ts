import type { Identity } from "../engine/actor.ts";
import type { Draft } from "../engine/state.ts";
import { unlessDiskFails } from "../platform/files.ts";
import { replay, wholeLedger } from "./catch-up.ts";
import { IndexDatabase } from "./index-database.ts";
import { IndexDraft } from "./index-draft.ts";
import { keepLedger } from "./kept-ledger.ts";
import { appendToLedger, writeHead } from "./ledger-file.ts";
import type { Scan, ScanRange } from "./ledger-scan.ts";
import { mendTail } from "./ledger-tail.ts";
import type { Store } from "./store.ts";

/**
 * Runs a rule on a ledger that ordinary writes refuse, cuts the ledger to its last whole command and appends what
 * the rule recorded. The rule is told what is wrong with the rest. The caller holds the team's lock.
 */
export async function appendDespiteDamage<T>(
  { host, paths }: Store,
  who: Identity,
  rule: (draft: Draft, scan: Scan, range: ScanRange) => T,
): Promise<T> {
  using database = IndexDatabase.create();
  const range = await wholeLedger(paths);
  const [scan, writer] = await replay(database, paths, range);
  // An unreadable line after the last whole command goes with the tail, unless that command is not the head.
  const hasLostRecords = scan.end.n < (range.head?.n ?? 0);
  const damage = scan.damage.filter((found) => hasLostRecords || found.n <= scan.end.n);
  const draft = new IndexDraft(database, writer, scan.end, host.now().toISOString(), who);
  const result = rule(draft, { ...scan, damage }, range);
  const { pieces, head } = await draft.seal();
  IndexDatabase.delete(paths.index);
  await mendTail(paths, scan);
  await appendToLedger(paths, pieces);
  unlessDiskFails(() => writeHead(paths, head));
  unlessDiskFails(() => keepLedger(paths));
  return result;
}
