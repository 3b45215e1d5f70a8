import { type Identity, refuseLaunched } from "../engine/actor.ts";
import { refuseUnlessForced } from "../engine/override.ts";
import { Refusal } from "../engine/refusal.ts";
import { type Draft, put } from "../engine/state.ts";
import { FORMAT, NEW_TEAM, TEAM, TEAM_ID } from "../engine/team.ts";
import { plural } from "../engine/text.ts";
import { damageHint, refuseNewerFormat, wholeLedger } from "./catch-up.ts";
import { missingLedger, partedCopy } from "./kept-ledger.ts";
import { gitFolder, type TeamPaths } from "./layout.ts";
import { writeHead } from "./ledger-file.ts";
import { ACCEPTED_DAMAGE, type Damage, type Scan, scanLedger } from "./ledger-scan.ts";
import { appendDespiteDamage } from "./ledger-surgery.ts";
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

function report({ end, damage, accepted }: Scan, size: number): LedgerReport {
  return { ok: damage.length === 0, records: end.n, head: end.hash, tornBytes: size - end.offset, damage, accepted };
}

/** Recomputes the whole chain, without the index. `reconcile` brings a head file that lags up to date. */
export async function verifyLedger(team: Team, reconcile = false): Promise<LedgerReport & { hint: string | null }> {
  const { paths } = team;
  await team.adopt();
  return team.locked(async () => {
    const range = await wholeLedger(paths);
    if (range.to === 0 && !range.head) throw missingLedger(paths);
    const found = report(await scanLedger(paths.ledger, range), range.to);
    if (reconcile && found.ok) writeHead(paths, { n: found.records, hash: found.head });
    return { ...found, hint: found.ok ? null : damageHint(paths) };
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

function recreateTeamRecord(draft: Draft, { name, project }: TeamPaths): void {
  const team = { ...NEW_TEAM, name, format: FORMAT, created: draft.now, git: !!gitFolder(project), docs: false };
  draft.record({ action: "team.create", target: name, detail: "its record was lost" }, put(TEAM, TEAM_ID, team));
}

/** Cuts a torn tail, and puts all other damage on record so that the chain can go on. Returns what it found. */
export async function repairLedger(team: Team, repair: Repair): Promise<LedgerReport & { recreatedTeam: boolean }> {
  const { paths } = team;
  await team.adopt();
  return team.locked(() =>
    appendDespiteDamage(team, repair.who, (draft, scan, range) => {
      if (range.to === 0 && (!range.head || partedCopy(paths))) throw missingLedger(paths);
      refuseNewerFormat(draft);
      const found = report(scan, range.to);
      recordRepair(draft, found, repair);
      const recreatedTeam = !draft.get(TEAM, TEAM_ID);
      if (recreatedTeam) recreateTeamRecord(draft, paths);
      return { ...found, recreatedTeam };
    })
  );
}
