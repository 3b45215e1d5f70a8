import type { Identity } from "../engine/actor.ts";
import type { Executed } from "../engine/evidence.ts";
import { policyOf } from "../engine/policy.ts";
import { PULL_REQUESTS } from "../engine/pull-request.ts";
import { Refusal } from "../engine/refusal.ts";
import type { Draft } from "../engine/state.ts";
import { landingCheck } from "../engine/task-checks.ts";
import { requireTask } from "../engine/task-handle.ts";
import {
  isStillApproved,
  mustMerge,
  noteWaiting,
  prerequisitesChanged,
  prerequisiteTrouble,
} from "../engine/task-land.ts";
import { sendBack, type Setback } from "../engine/task-return.ts";
import { finishIfNothingLands, openPullRequest } from "../engine/task-submit.ts";
import { branchMoved } from "../engine/task-verdict.ts";
import { awaitsLanding, mustLand, submittedCommit, type Task, TASKS } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import { sample } from "../engine/text.ts";
import { type Branch, readBranches } from "../git/branches.ts";
import { signsCommits } from "../git/commit-tree.ts";
import type { Git } from "../git/git.ts";
import { mergeTree } from "../git/merge.ts";
import { isAncestor } from "../git/revisions.ts";
import { withLock } from "../platform/lock.ts";
import type { Team } from "../store/team.ts";
import { type Candidate, commitMerge, landBatch, type Merged, type Round } from "./landing-batch.ts";
import { checkBatch, greenPrefix } from "./landing-bisect.ts";
import { landingLock } from "./landing-marker.ts";
import { type Settled, settleLeftover } from "./landing-settle.ts";
import { describeRed, redAt, withSetupHint } from "./red-check.ts";
import { gitOf } from "./team-git.ts";

/** How often a landing is built again because the base or a task changed under it. */
const MAX_REBUILDS = 5;

export interface LandOptions {
  /** The refs of the tasks to land. By default, all that are approved. */
  only?: readonly string[];
  squash?: boolean;
  keepBranch?: boolean;
  signal?: AbortSignal;
}

/** What became of each approved task. */
export interface LandReport {
  landed: string[];
  returned: string[];
  waiting: { ref: string; reason: string }[];
  /** A line for each branch or worktree that had to stay. */
  notes: string[];
}

type Queued = Omit<Candidate, "commit"> & ReturnType<typeof prerequisiteTrouble>;

/** One draining of the queue. Each round lands or sets aside at least one task, or counts as a rebuild. */
class MergeQueue {
  readonly report: LandReport = { landed: [], returned: [], waiting: [], notes: [] };
  #rebuilds = 0;

  constructor(readonly team: Team, readonly who: Identity, readonly options: LandOptions) {}

  async drain(): Promise<LandReport> {
    for (;;) {
      this.options.signal?.throwIfAborted();
      const leftover = await settleLeftover(this.team);
      if (leftover?.settled.outcome === "moved") {
        this.#account(leftover.intent.tasks.map(({ task }) => task), leftover.settled);
      }
      const { queue, ...facts } = await this.team.write(this.who, (draft) => (
        { queue: this.#queue(draft), record: teamRecord(draft), policy: policyOf(draft), ledger: draft.head }
      ));
      if (queue.length === 0) return this.report;
      if (leftover?.settled.outcome === "locked") await this.#wait(queue, leftover.settled.reason);
      else if (this.#rebuilds > MAX_REBUILDS) await this.#wait(queue, "The base keeps moving under the landing.");
      else if (!await this.#round(queue, facts)) return this.report;
    }
  }

  #queue(draft: Draft): Queued[] {
    const { only } = this.options;
    const tasks = only?.flatMap((ref) => draft.get(TASKS, ref) ?? []) ??
      draft.list(TASKS, { status: "review", order: "priority" });
    return tasks.filter((task) => awaitsLanding(task) && !this.report.waiting.some(({ ref }) => ref === task.ref))
      .map((task) => finishIfNothingLands(draft, task)).filter(mustLand).filter(awaitsLanding)
      .map((task) => task.pr ? task : openPullRequest(draft, task))
      .map((task) => ({ task, pr: draft.get(PULL_REQUESTS, task.pr!)!, ...prerequisiteTrouble(draft, task) }));
  }

  /** Returns whether another round may land more. */
  async #round(queue: Queued[], facts: Pick<Round, "record" | "policy" | "ledger">): Promise<boolean> {
    const { team, who, options: { squash = false, keepBranch, signal } } = this;
    const isFree = ({ unfinished }: Queued): boolean => unfinished.length === 0;
    const first = queue.find(isFree);
    if (!first) {
      for (const queued of queue) {
        const names = queued.unfinished.map(({ ref, status }) => `${ref} (${status})`);
        await this.#wait([queued], `It lands only after ${sample(names)}.`);
      }
      return false;
    }
    const group = queue.filter(({ pr }) => pr.base === first.pr.base).toSorted((a, b) => +isFree(b) - +isFree(a));
    const git = gitOf(team);
    const names = [first.pr.base, ...group.map(({ pr }) => pr.branch)];
    const [branches, sign] = await Promise.all([readBranches(git, names), signsCommits(git)]);
    const base = branches.get(first.pr.base);
    try {
      if (!base) throw new Refusal("no-base", `The base ${first.pr.base} is not a local branch.`, "Restore it.");
      const round = { team, who, ...facts, base, sign, squash, keepBranch, signal };
      const batch = await this.#build(round, group, branches);
      if (batch.length > 0) await this.#checkAndLand(round, batch);
    } catch (error) {
      // Such as a signing key that does not work: the user's to mend, and no author's fault.
      if (!(error instanceof Refusal) || !["git-failed", "no-base"].includes(error.code)) throw error;
      await this.#wait(group, error.message);
    }
    return true;
  }

  /** Merges one task after another. One that clashes only with another of the batch waits for the next round. */
  async #build(round: Round, group: Queued[], branches: Map<string, Branch>): Promise<Merged[]> {
    const git = gitOf(this.team);
    const batch: Merged[] = [];
    for (const { task, pr, unfinished, changed } of group) {
      if (!unfinished.every(({ ref }) => batch.some((merged) => merged.task.ref === ref))) continue;
      const [commit, tip] = [submittedCommit(task), branches.get(pr.branch)?.tip];
      if (commit === null || commit !== tip) await this.#return(task, branchMoved(task, tip));
      else if (changed.length > 0) await this.#return(task, prerequisitesChanged(changed));
      else if (await revivesDropped(git, task, commit, round.base.tip)) await this.#return(task, rewritten(pr.base));
      else {
        const onto = batch.at(-1) ?? { mergeCommit: round.base.tip, tree: round.base.tree };
        const { tree, conflicts } = await mergeTree(git, onto.mergeCommit, commit);
        const isEmpty = tree === onto.tree && !await isAncestor(git, commit, onto.mergeCommit);
        if (conflicts.length === 0 && !isEmpty) {
          batch.push(await commitMerge(round, { task, pr, commit }, onto.mergeCommit, tree));
        } else if (batch.length === 0) await this.#return(task, clash(pr.base, conflicts));
      }
    }
    return batch;
  }

  async #checkAndLand(round: Round, batch: Merged[]): Promise<void> {
    const { green, red } = await greenPrefix(round, batch);
    const baseRed = red && green === 0 && red.command === landingCheck(round.policy)
      ? await redAt(this.team, red.command, round.base.tip, round.signal)
      : undefined;
    if (baseRed) return this.#onRedBase(round, batch, baseRed);
    if (green > 0 && !await this.#land(round, batch.slice(0, green))) return;
    if (!red) return;
    const output = describeRed(this.team, red);
    const reason = `A check is red once the branch is merged into ${round.base.name}: ${output}`;
    await this.#return(batch[green].task, { ...mustMerge("land.fail", reason), costsAttempt: true });
  }

  /** Nobody is blamed. Only a change that makes the base green by itself may land, and the others then follow. */
  async #onRedBase(round: Round, batch: Merged[], baseRed: Executed): Promise<void> {
    const { tip, name } = round.base;
    for (const merged of batch.slice(1).filter(({ task }) => !dependsOnAny(task, batch))) {
      const { tree, conflicts } = await mergeTree(gitOf(this.team), tip, merged.commit);
      const alone = conflicts.length === 0 && await commitMerge(round, merged, tip, tree);
      if (alone && !await checkBatch(round, [alone])) return void await this.#land(round, [alone]);
    }
    const output = describeRed(this.team, baseRed);
    const reason = `Landing is paused: the team's check is red on ${name} itself.\n${
      withSetupHint(round.policy, output)
    }`;
    await this.#wait(batch, reason);
  }

  async #land(round: Round, batch: Merged[]): Promise<boolean> {
    const settled = await landBatch(round, batch);
    this.#account(batch.map(({ task }) => task.ref), settled);
    return settled.outcome === "moved";
  }

  #account(refs: string[], settled: Settled): void {
    this.report.notes.push(...settled.notes);
    this.report.waiting = this.report.waiting.filter(({ ref }) => !refs.includes(ref));
    if ("reason" in settled) this.report.waiting.push(...refs.map((ref) => ({ ref, reason: settled.reason })));
    else if (settled.outcome === "moved") this.report.landed.push(...refs);
    else this.#rebuilds++;
  }

  async #wait(queued: readonly { task: Task }[], reason: string): Promise<void> {
    const refs = await this.team.write(this.who, (draft) => {
      const approved = queued.filter(({ task }) => isStillApproved(draft, task)).map(({ task }) => task.ref);
      for (const ref of approved) noteWaiting(draft, ref, reason);
      return approved;
    });
    this.report.waiting.push(...refs.map((ref) => ({ ref, reason })));
  }

  async #return(task: Task, setback: Setback): Promise<void> {
    const returned = await this.team.write(
      this.who,
      (draft) => isStillApproved(draft, task) && sendBack(draft, requireTask(draft, task.ref), setback),
    );
    if (returned) this.report.returned.push(task.ref);
  }
}

function dependsOnAny(task: Task, batch: readonly Merged[]): boolean {
  return task.deps.some((dep) => batch.some((merged) => merged.task.ref === dep.task));
}

/** Whether the branch holds commits that were the base's at its self-check, and that the base has dropped since. */
async function revivesDropped(git: Git, { measuredOn }: Task, commit: string, tip: string): Promise<boolean> {
  if (measuredOn === null || measuredOn === tip || await isAncestor(git, measuredOn, tip)) return false;
  const shared = await git.ask(["merge-base", measuredOn, commit]);
  return !shared || !await isAncestor(git, shared, tip);
}

function rewritten(base: string): Setback {
  const reason = `${base} was rewritten, and the branch would bring back commits that it dropped. ` +
    `Submit it again once its diff against ${base} is only this task's work.`;
  return mustMerge("land.rewritten", reason);
}

function clash(base: string, conflicts: readonly string[]): Setback {
  if (conflicts.length > 0) return mustMerge("land.conflict", `It conflicts with ${base} in: ${sample(conflicts, 20)}`);
  return { ...mustMerge("land.empty", `${base} already has all that it changes.`), costsAttempt: true };
}

/**
 * The one landing path. Approved tasks are merged away from any checkout and checked together, and the base is then
 * fast-forwarded. A red batch is bisected: the good ones land, and the culprit goes back with the output.
 */
export function landQueue(team: Team, who: Identity, options: LandOptions = {}): Promise<LandReport> {
  return withLock(landingLock(team), () => new MergeQueue(team, who, options).drain(), Infinity);
}
