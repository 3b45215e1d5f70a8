import { policyOf } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import { type Reason, reasonsToContinue } from "../engine/stop.ts";
import { mustLand, submittedCommit, TASKS } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import { readBranches } from "../git/branches.ts";
import { landingCommits } from "../git/landings.ts";
import { acceptedFacts, factId } from "../inspect/audit-accept.ts";
import { auditAnchors, ledgerAnchors } from "../inspect/audit-history.ts";
import { partedCopy } from "../store/kept-ledger.ts";
import type { Team } from "../store/team.ts";
import { baseFingerprint } from "./fingerprint.ts";
import { gitOf } from "./team-git.ts";

const RESTORE = "teamwork ledger restore";

/** The tasks that await their PR and cannot get one, because their branch has moved since its self-check. */
async function movedBeforePullRequest(team: Team): Promise<string[]> {
  const tasks = await team.read((state) =>
    state.list(TASKS, { status: "review" }).filter((task) => mustLand(task) && task.pr === null)
  );
  if (tasks.length === 0) return [];
  const branches = await readBranches(gitOf(team));
  return tasks.filter((task) => branches.get(task.branch!)?.tip !== submittedCommit(task)).map(({ ref }) => ref);
}

/** Replays the whole ledger, which also rebuilds the index, and compares it with its anchors in git. */
async function anchorReasons(team: Team): Promise<Reason[]> {
  const { base, record, accepted } = await team.replay((state) => ({
    base: policyOf(state).base,
    record: teamRecord(state),
    accepted: acceptedFacts(state),
  }));
  // Every landing counts, not only the latest: one more landing would anchor a rewritten chain.
  const landings = base ? await landingCommits(gitOf(team), base, { team: record }) : [];
  const anchors = ledgerAnchors(team, record, landings);
  return (await auditAnchors(team, anchors)).filter((finding) => !accepted.has(factId(finding))).map((finding) => ({
    code: "ledger-anchor",
    message: `the ledger does not match its anchor in ${finding.subject}: ${finding.message}`,
    command: partedCopy(team.paths) ? RESTORE : "teamwork audit --accept anchor",
  }));
}

/**
 * Why the team may not stop; with no reason, it may. Only `replay` gives the final answer: without it the index is
 * trusted and the ledger is not verified. `limit` bounds the reasons of one kind, and 0 gives all.
 */
export async function stopReasons(
  team: Team,
  { replay, limit }: { replay: boolean; limit?: number },
): Promise<Reason[]> {
  try {
    const ledger = replay ? await anchorReasons(team) : [];
    const base = await baseFingerprint(team);
    const moved = await movedBeforePullRequest(team);
    return [...ledger, ...await team.read((state) => reasonsToContinue(state, base, limit, moved))];
  } catch (error) {
    if (!(error instanceof Refusal) || !["ledger-damaged", "no-team-record"].includes(error.code)) throw error;
    const command = partedCopy(team.paths) ? RESTORE : 'teamwork ledger repair --reason "why"';
    return [{ code: "ledger-damaged", message: error.message, command }];
  }
}
