import type { TeamRecord } from "../engine/team.ts";
import { plural } from "../engine/text.ts";
import type { Git } from "../git/git.ts";
import { isOfTeam, type LandingCommit } from "../git/landings.ts";
import { wholeLedger } from "../store/catch-up.ts";
import { scanLedger } from "../store/ledger-scan.ts";
import type { Team } from "../store/team.ts";
import { actingRole, commitsIn } from "./commits.ts";
import { type AuditFinding, finding } from "./finding.ts";
import { isTeamAddress } from "./identity-audit.ts";
import { exportedHead } from "./manifest.ts";

const SHORT_ID = 7;

/** A ledger head that was written down outside the ledger. */
export interface Anchor {
  /** The commit or file that holds it. */
  place: string;
  n: number;
  hash: string;
}

/** The heads that this team's landings and its last export recorded. */
export function ledgerAnchors(team: Team, record: TeamRecord, landings: readonly LandingCommit[]): Anchor[] {
  const exported = exportedHead(team, record);
  return landings.filter((landing) => isOfTeam(landing, record))
    .map(({ commit, ledger }) => ({ place: commit.slice(0, SHORT_ID), ...ledger }))
    .concat(exported ? { place: "AuditManifest.json", ...exported } : []);
}

/** A chain that was rewritten as a whole still verifies, but no longer has the records that its anchors name. */
export async function auditAnchors(team: Team, anchors: readonly Anchor[]): Promise<AuditFinding[]> {
  if (anchors.length === 0) return [];
  const hashes = new Map(anchors.map(({ n }) => [n, ""]));
  await team.locked(async () =>
    scanLedger(team.paths.ledger, await wholeLedger(team.paths), (record, _, n) => {
      if (hashes.has(n)) hashes.set(n, record.hash);
    })
  );
  const [first, ...later] = anchors.filter(({ n, hash }) => hashes.get(n) !== hash).sort((a, b) => a.n - b.n);
  if (!first) return [];
  const change = hashes.get(first.n) ? "has another hash now: it was rewritten" : "is gone: it was cut short";
  const others = later.length > 0 ? `; ${plural(later.length, "later anchor")} failed too` : "";
  return [finding("anchor", first.place, `it names record ${first.n} of the ledger, which ${change}${others}`)];
}

/** What the base branch is compared with. */
export interface BaseRecords {
  base: string;
  team: TeamRecord;
  landings: readonly LandingCommit[];
  /** Every commit that the ledger says was landed. */
  recorded: ReadonlySet<string>;
  /** The `done` tasks that landed. */
  landed: readonly { ref: string; mergeCommit: string }[];
}

/** Finds commits of the team that no landing brought to the base, and landings that the base has lost. */
export async function auditBase(git: Git, records: BaseRecords): Promise<AuditFinding[]> {
  const { base, team, recorded, landed } = records;
  const isGenuine = (landing: LandingCommit): boolean =>
    !isOfTeam(landing, team) || landing.task === null || recorded.has(landing.commit);
  const landings = new Set(records.landings.filter(isGenuine).map(({ commit }) => commit));
  // What came before the team is not its doing, and the Python tool's merges have no trailers.
  const earliest = Math.floor(Date.parse(team.created) / 1000);
  const findings: AuditFinding[] = [];
  const onBase = new Set<string>();
  // The commits that the base reaches without going through a landing's second parent.
  const direct = new Set<string>();
  for await (const commit of commitsIn(git, [`refs/heads/${base}`])) {
    const { id, parents, author, committer, subject, time } = commit;
    const isDirect = onBase.size === 0 || direct.delete(id);
    onBase.add(id.slice(0, SHORT_ID));
    if (!isDirect) continue;
    const isLanding = landings.has(id);
    for (const parent of isLanding ? parents.slice(0, 1) : parents) direct.add(parent);
    const role = [author, committer].find(({ email }) => isTeamAddress(email, git.env))?.name ?? actingRole(commit);
    // A root commit is the one that starts a repository.
    if (isLanding || role === undefined || parents.length === 0 || time < earliest) continue;
    findings.push(finding("unlanded-commit", id.slice(0, SHORT_ID), `${role} put it on ${base} unchecked: ${subject}`));
  }
  for (const { ref, mergeCommit } of landed) {
    const commit = mergeCommit.slice(0, SHORT_ID);
    if (!onBase.has(commit)) findings.push(finding("lost-landing", ref, `it landed as ${commit}, which ${base} lacks`));
  }
  return findings;
}
