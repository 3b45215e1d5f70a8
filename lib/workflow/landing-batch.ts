import type { Identity } from "../engine/actor.ts";
import { ARCHIVE, archiveEntry } from "../engine/archive.ts";
import { type CommitText, conventionalSubject } from "../engine/commit-message.ts";
import type { Landed, LandingIntent } from "../engine/landing-intent.ts";
import { type Policy, policyOf } from "../engine/policy.ts";
import type { PullRequest } from "../engine/pull-request.ts";
import { beginLanding, isStillApproved } from "../engine/task-land.ts";
import type { Task } from "../engine/task.ts";
import type { TeamRecord } from "../engine/team.ts";
import { plural } from "../engine/text.ts";
import { type Branch, readBranches } from "../git/branches.ts";
import { commitTree } from "../git/commit-tree.ts";
import { landingTrailers } from "../git/landings.ts";
import type { Team } from "../store/team.ts";
import { markLanding } from "./landing-marker.ts";
import { type Settled, settleLanding } from "./landing-settle.ts";
import { recordsOn } from "./records.ts";
import { gitOf, identityOf, styledMessage } from "./team-git.ts";

/** The role whose identity every landing carries. */
const LANDING_ROLE = "reviewer";

/** What one round of the queue builds on. */
export interface Round {
  team: Team;
  who: Identity;
  record: TeamRecord;
  policy: Policy;
  ledger: { n: number; hash: string };
  base: Branch;
  sign: boolean;
  squash: boolean;
  /** Left out, each PR's own wish holds. */
  keepBranch?: boolean;
  signal?: AbortSignal;
}

/** An approved task at the commit that was approved. */
export interface Candidate {
  task: Task;
  pr: PullRequest;
  commit: string;
}

/** A candidate, merged onto the base and all that is before it in its batch. */
export interface Merged extends Candidate {
  mergeCommit: string;
  tree: string;
}

function landingCommit(
  { team, policy, record, ledger, sign }: Round,
  { tree, parents, task }: { tree: string; parents: string[]; task?: string },
  text: Pick<CommitText, "scope" | "subject" | "fields">,
): Promise<string> {
  const trailers = landingTrailers(record, ledger, task);
  const message = styledMessage(policy, { ...text, type: "chore", role: LANDING_ROLE, trailers });
  return commitTree(gitOf(team), { tree, parents, message }, {
    identity: identityOf(team, policy, LANDING_ROLE),
    sign,
  });
}

/** Writes the commit that lands a candidate's merged tree on `onto`. */
export async function commitMerge(round: Round, candidate: Candidate, onto: string, tree: string): Promise<Merged> {
  const { task, pr, commit } = candidate;
  const parents = round.squash || commit === onto ? [onto] : [onto, commit];
  const fields = {
    Deliverable: pr.title,
    Branch: `${pr.branch} at ${commit.slice(0, 7)} (${pr.id})`,
    Producers: task.authors.join(", "),
    Reviewer: task.verdict?.by,
  };
  const text = { scope: "merge", subject: conventionalSubject(pr.title), fields };
  return { ...candidate, tree, mergeCommit: await landingCommit(round, { tree, parents, task: task.ref }, text) };
}

/** Adds the commit of records to a batch, where the team keeps them in the repository. */
async function withRecords(
  round: Round,
  batch: readonly Merged[],
  intent: LandingIntent,
): Promise<[LandingIntent, string[]]> {
  const { team, record } = round;
  if (!record.docs) return [intent, []];
  const { pending, entries } = await team.read((state) => ({
    pending: state.list(ARCHIVE, { status: "pending" }),
    entries: batch.map(({ task, mergeCommit }) => archiveEntry(state, { ...task, mergeCommit })),
  }));
  const records = await recordsOn(team, { from: intent.from, merged: intent.to }, [...pending, ...entries]);
  if (!records) return [intent, []];
  const { tree, archived, disposable } = records;
  const subject = `archive ${batch.length === 1 ? batch[0].task.ref : plural(batch.length, "task")}`;
  const to = await landingCommit(round, { tree, parents: [intent.to] }, { scope: "records", subject, fields: {} });
  return [{ ...intent, to, archived, carried: archived ? pending.map(({ id }) => id) : [] }, disposable];
}

/** Moves the base to a batch that passed its checks. It is `stale` if a task, a branch or the check changed since. */
export async function landBatch(round: Round, batch: readonly Merged[]): Promise<Settled> {
  const { team, who, base, policy } = round;
  const tasks = batch.map(({ task, pr, commit, mergeCommit }): Landed => (
    { task: task.ref, commit, mergeCommit, keepBranch: round.keepBranch ?? pr.keepBranch }
  ));
  const merges = {
    base: base.name,
    from: base.tip,
    to: batch.at(-1)!.mergeCommit,
    tasks,
    archived: false,
    carried: [],
  };
  const [[intent, disposable], branches] = await Promise.all([
    withRecords(round, batch, merges),
    readBranches(gitOf(team), batch.map(({ pr }) => pr.branch)),
  ]);
  if (batch.some(({ pr, commit }) => branches.get(pr.branch)?.tip !== commit)) return { outcome: "stale", notes: [] };
  markLanding(team, true);
  const begun = await team.write(who, (draft) => {
    const holds = policyOf(draft).check === policy.check && batch.every(({ task }) => isStillApproved(draft, task));
    if (holds) beginLanding(draft, intent);
    return holds;
  });
  if (begun) return settleLanding(team, who, intent, { disposable, isFirst: true });
  markLanding(team, false);
  return { outcome: "stale", notes: [] };
}
