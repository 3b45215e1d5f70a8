import { type Identity, refuseLaunched } from "../engine/actor.ts";
import { refuseUnlessForced } from "../engine/override.ts";
import { Refusal } from "../engine/refusal.ts";
import { type Draft, put } from "../engine/state.ts";
import { plural } from "../engine/text.ts";
import { mendTail, replay } from "./catch-up.ts";
import { IN_MEMORY, IndexDatabase } from "./index-database.ts";
import { IndexDraft } from "./index-draft.ts";
import { appendToLedger, readHead, START, statLedger, writeHead } from "./ledger-file.ts";
import { ACCEPTED_DAMAGE, type Damage, type Scan, scanLedger, type ScanRange } from "./ledger-scan.ts";
import type { Team } from "./team.ts";

/** What a pass over the whole ledger found. */
export interface LedgerReport {
  ok: boolean;
  records: number;
  head: string;
  /** Bytes after the last whole command. */
  tornBytes: number;
  damage: Damage[];
  /** Damage that an earlier repair put on record. */
  accepted: Damage[];
}

function wholeLedger(team: Team): ScanRange {
  return { from: START, to: statLedger(team.paths).size, head: readHead(team.paths) };
}

function report({ end, damage, accepted }: Scan, size: number): LedgerReport {
  return { ok: damage.length === 0, records: end.n, head: end.hash, tornBytes: size - end.offset, damage, accepted };
}

/** Recomputes the whole chain, without the index. `reconcile` brings a head file that lags up to date. */
export function verifyLedger(team: Team, reconcile = false): Promise<LedgerReport> {
  return team.locked(async () => {
    const range = wholeLedger(team);
    const scan = await scanLedger(team.paths, range);
    if (reconcile && scan.damage.length === 0) {
      Deno.mkdirSync(team.paths.runtime, { recursive: true });
      writeHead(team.paths, scan.end);
    }
    return report(scan, range.to);
  });
}

/** Why, and by whom, the ledger is repaired. */
export interface Repair {
  who: Identity;
  reason: string;
  force?: string;
}

function recordRepair(draft: Draft, { damage, tornBytes }: LedgerReport, { reason, force }: Repair): void {
  refuseLaunched(draft.actor, "repair the ledger");
  if (!["user", "ceo", "reviewer"].includes(draft.actor.role)) {
    const hint = "Ask the user, the CEO or a reviewer.";
    refuseUnlessForced(draft, force, "ledger", new Refusal("not-allowed", `${draft.actor.name} cannot repair`, hint));
  }
  if (damage.length + tornBytes === 0) return;
  const detail = `cut ${plural(tornBytes, "byte")}, accepted ${plural(damage.length, "break")}: ${reason}`;
  const changes = damage.map((found) => put(ACCEPTED_DAMAGE, found.id, found));
  draft.record({ action: "ledger.repair", target: "ledger", detail }, ...changes);
  // Whoever edits the ledger and then repairs it must not reach STOP unseen.
  const worst = damage.find((found) => found.affectsState);
  if (worst) refuseUnlessForced(draft, reason, "ledger", new Refusal("ledger-damaged", worst.problem, ""));
}

/** Cuts a torn tail, and puts all other damage on record so that the chain can go on. Returns what it found. */
export function repairLedger(team: Team, repair: Repair): Promise<LedgerReport> {
  const { paths } = team;
  return team.locked(async () => {
    using database = new IndexDatabase(IN_MEMORY);
    database.create();
    const range = wholeLedger(team);
    const [scan, writer] = await replay(database, paths, range);
    // An unreadable line after the last whole command goes with the tail, unless that command is not the head.
    const lostRecords = scan.end.n < (range.head?.n ?? 0);
    const damage = scan.damage.filter((found) => lostRecords || found.n <= scan.end.n);
    const found = report({ ...scan, damage }, range.to);
    const draft = new IndexDraft(database, writer, scan.end, team.host.now().toISOString(), repair.who);
    recordRepair(draft, found, repair);
    const { pieces, head } = await draft.seal();
    mendTail(paths, scan);
    appendToLedger(paths, pieces);
    Deno.mkdirSync(paths.runtime, { recursive: true });
    writeHead(paths, head);
    IndexDatabase.delete(paths.index);
    return found;
  });
}
