import { resolve } from "pathe";
import { policyOf } from "../engine/policy.ts";
import { PULL_REQUESTS } from "../engine/pull-request.ts";
import { Refusal } from "../engine/refusal.ts";
import type { State } from "../engine/state.ts";
import { TASKS } from "../engine/task.ts";
import { TEAM_SKILLS, type TeamSkill } from "../engine/team-skill.ts";
import { teamRecord } from "../engine/team.ts";
import { landingCommits } from "../git/landings.ts";
import { branchTip } from "../git/repository.ts";
import { exists } from "../platform/files.ts";
import type { Team } from "../store/team.ts";
import { gitOf } from "../workflow/team-git.ts";
import { acceptedFacts, factId } from "./audit-accept.ts";
import { auditArtifacts } from "./audit-artifacts.ts";
import { auditLargeFiles, auditLinks } from "./audit-files.ts";
import { auditAnchors, auditBase, type BaseRecords, ledgerAnchors } from "./audit-history.ts";
import { auditGovernance, auditTasks } from "./audit-records.ts";
import { replayClaims, type ReplayOptions } from "./audit-replay.ts";
import { claimsOf } from "./claims.ts";
import { type AuditFinding, finding, FINDING_KINDS } from "./finding.ts";

/** What an audit found, most serious first, and how much it looked at. */
export interface AuditReport {
  findings: AuditFinding[];
  checked: { records: number; tasks: number; artifacts: number; anchors: number; replayed: number };
}

interface Snapshot extends ReturnType<typeof claimsOf>, Omit<BaseRecords, "base" | "landings"> {
  base: string | null;
  findings: AuditFinding[];
  skills: TeamSkill[];
  accepted: Set<string>;
  records: number;
  tasks: number;
}

function snapshot(state: State, staleDays: number): Snapshot {
  const tasks = state.list(TASKS);
  const team = teamRecord(state);
  const { base } = policyOf(state);
  const merged = [...tasks, ...state.list(PULL_REQUESTS, { status: "merged" })];
  return {
    ...claimsOf(state, tasks),
    base,
    team,
    recorded: new Set(merged.flatMap(({ mergeCommit }) => mergeCommit ?? [])),
    landed: tasks.flatMap(({ ref, status, mergeCommit, base: own }) =>
      status === "done" && mergeCommit && own === base ? { ref, mergeCommit } : []
    ),
    findings: [...auditTasks(state, tasks, staleDays), ...auditGovernance(state)],
    skills: state.list(TEAM_SKILLS),
    accepted: acceptedFacts(state),
    records: state.head.n,
    tasks: tasks.length,
  };
}

/** Whoever rewrites the ledger can write an acceptance into it too, so a failed anchor never goes out of sight. */
function onceAccepted({ kind, subject, message }: AuditFinding): AuditFinding[] {
  return kind === "anchor" ? [finding("accepted-anchor", subject, message)] : [];
}

async function auditSnapshot(team: Team, taken: Snapshot, replay?: ReplayOptions): Promise<AuditReport> {
  const { project } = team;
  const git = gitOf(team);
  const base = taken.base !== null && await branchTip(git, taken.base) ? taken.base : undefined;
  const landings = base ? await landingCommits(git, base) : [];
  const anchors = ledgerAnchors(team, taken.team, landings);
  const missingSkills = taken.skills.filter(({ path }) => !exists(resolve(project, path)));
  const found = [
    taken.findings,
    await auditAnchors(team, anchors),
    await auditArtifacts(project, base ? git : undefined, taken.exhibits),
    base ? await auditBase(git, { ...taken, base, landings }) : [],
    base ? await auditLargeFiles(git, base) : [],
    missingSkills.map(({ key, path }) => finding("missing-skill", key, `${path} is gone`)),
    auditLinks(project),
  ];
  if (!base && taken.landed.length > 0) found.push([finding("lost-landing", taken.base!, "the base branch is gone")]);
  const { findings: unreproduced = [], replayed = 0 } = replay ? await replayClaims(team, taken.claims, replay) : {};
  const order = Object.keys(FINDING_KINDS);
  const { records, tasks, exhibits, accepted } = taken;
  return {
    findings: [...found, unreproduced].flat().flatMap((one) => accepted.has(factId(one)) ? onceAccepted(one) : one)
      .sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind)),
    checked: {
      records,
      tasks,
      artifacts: new Set(exhibits.map(({ path }) => path)).size,
      anchors: anchors.length,
      replayed,
    },
  };
}

/** Audits a team from a replay of its ledger. With `replay`, it also runs every recorded command again. */
export async function audit(team: Team, options: { staleDays: number; replay?: ReplayOptions }): Promise<AuditReport> {
  let taken: Snapshot;
  try {
    taken = await team.replay((state) => snapshot(state, options.staleDays));
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "ledger-damaged") throw error;
    // Nothing that a damaged ledger says can be audited.
    const findings = [finding("ledger", "Ledger.jsonl", `${error.message}. ${error.hint}`)];
    return { findings, checked: { records: 0, tasks: 0, artifacts: 0, anchors: 0, replayed: 0 } };
  }
  return auditSnapshot(team, taken, options.replay);
}
