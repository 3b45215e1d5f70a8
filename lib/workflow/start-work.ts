import { acquireWorktree } from "../checks/worktree-pool.ts";
import { type Identity, refuseLaunched } from "../engine/actor.ts";
import { folderName, slug } from "../engine/names.ts";
import { type Policy, policyOf } from "../engine/policy.ts";
import { finishedCommits, isBehind, prerequisitesOf } from "../engine/prerequisites.ts";
import { Refusal } from "../engine/refusal.ts";
import { statusFields } from "../engine/task-edit.ts";
import { requireTask } from "../engine/task-handle.ts";
import { baseOf, holderRefusal, joinTask, refuseUnworkable } from "../engine/task-submit.ts";
import { changeTask, type Task } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import { cut, sample } from "../engine/text.ts";
import { createBranch, resolveBase } from "../git/branches.ts";
import { mergeOver, switchBranch } from "../git/checkout.ts";
import type { GitResult } from "../git/git.ts";
import { branchTip, currentBranch, requireBranch } from "../git/repository.ts";
import { describeDropped, droppedCommit } from "../git/rewritten-base.ts";
import { isMerging } from "../git/status.ts";
import type { Team } from "../store/team.ts";
import { reconciler } from "./records.ts";
import { gitOf, identityOf, styledMessage } from "./team-git.ts";

/** Where and from what a task's branch starts. By default it gets a pooled worktree outside the project. */
export interface StartOptions {
  base?: string;
  /** A checkout to switch to the branch, in place of a worktree. */
  checkout?: string;
  /** Puts the worktree under the team's `Runtime/Worktrees/`. */
  inTeamFolder?: boolean;
  signal?: AbortSignal;
}

/** What `startWork` read before it touched git. */
interface Start {
  task: Task;
  agent: string;
  base: string;
  policy: Policy;
  prerequisites: Task[];
  byHand: boolean;
}

async function switchTo(team: Team, checkout: string, branch: string): Promise<string> {
  const { code, stderr } = await switchBranch(gitOf(team, checkout), branch, reconciler(team));
  if (code === 0) return checkout;
  const message = `${checkout} cannot switch to ${branch}:\n${stderr.trim()}`;
  throw new Refusal("git-failed", message, "Commit or move those changes, or add --worktree.");
}

function place(team: Team, { task, agent, base }: Start, branch: string, options: StartOptions): Promise<string> {
  if (options.checkout) return switchTo(team, options.checkout, branch);
  const path = options.inTeamFolder ? `${team.paths.runtime}/Worktrees/${folderName(agent)}` : undefined;
  const isFresh = task.branch === null;
  return acquireWorktree(team, { branch, startPoint: `refs/heads/${base}`, isFresh, path, signal: options.signal });
}

/** Merges a commit into the branch. A conflict stays in the folder for the author to resolve. */
function mergeIn(
  team: Team,
  { task, policy }: Start,
  folder: string,
  name: string,
  commit: string,
): Promise<GitResult> {
  const text = { type: "chore", scope: task.id.toLowerCase(), subject: `merge ${name}`, role: task.role };
  const message = styledMessage(policy, { ...text, fields: { Task: task.ref } });
  const options = ["--quiet", "--ff", "--commit", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
  const env = identityOf(team, policy, task.role);
  const args = ["merge", ...options, "--no-log", "--no-edit", "--message", message, commit];
  const git = gitOf(team, folder);
  return mergeOver(git, commit, () => git.attempt(args, { env, detached: true }), reconciler(team));
}

/** What the author must know of a merge that stopped. */
async function mergeNote(team: Team, folder: string, name: string, { stderr }: GitResult): Promise<string> {
  if (!isMerging(folder)) return `The merge of ${name} could not start:\n${cut(stderr.trim(), 2000)}`;
  const files = await gitOf(team, folder).paths(["diff", "-z", "--name-only", "--diff-filter=U"]);
  const step = files.length > 0
    ? `Resolve the conflicts, keeping what both sides meant, in: ${sample(files, 20)}`
    : "The next commit concludes it.";
  return `A merge of ${name} is under way in the checkout. ${step}`;
}

/**
 * Moves the branch's own commits off those that the base has dropped, or says how to. By hand it only says how: a
 * person may have moved commits from the base to the branch on purpose.
 */
async function shedDropped(
  team: Team,
  { task, base, policy, byHand }: Start,
  folder: string,
): Promise<string | undefined> {
  const git = gitOf(team, folder);
  const dropped = await droppedCommit(git, base, "HEAD");
  if (!dropped) return undefined;
  // Someone's own rebase leaves HEAD detached, and must not be aborted.
  if (!byHand && await currentBranch(git) === task.branch) {
    const options = ["--quiet", "--no-autostash", "--no-autosquash", "--no-update-refs"];
    const args = ["rebase", ...options, "--onto", `refs/heads/${base}`, dropped];
    if ((await git.attempt(args, { env: identityOf(team, policy, task.role), detached: true })).code === 0) {
      return undefined;
    }
    await git.attempt(["rebase", "--abort"], { detached: true });
  }
  return describeDropped(base, dropped);
}

/** Brings in the base where that is due, and the prerequisites' work, up to the first merge that stops. */
async function catchUp(team: Team, start: Start, folder: string): Promise<Pick<Task, "builtOn" | "feedback">> {
  const { task, base, prerequisites } = start;
  const held = new Map(task.builtOn.map((entry) => [entry.task, entry.commit]));
  const due = prerequisites.filter((other) => isBehind(task, other) || (other.branch && !held.has(other.ref)));
  const merge = async (name: string, commit: string): Promise<string | undefined> => {
    const result = await mergeIn(team, start, folder, name, commit);
    return result.code === 0 ? undefined : mergeNote(team, folder, name, result);
  };
  const needsBase = task.branch !== null && (task.repair === "merge" || due.some(({ mergeCommit }) => mergeCommit));
  let stop = needsBase ? await shedDropped(team, start, folder) ?? await merge(base, `refs/heads/${base}`) : undefined;
  for (const other of due) {
    if (stop) break;
    const commit = finishedCommits(other)[0] ?? await branchTip(gitOf(team), other.branch!);
    if (commit === undefined) continue;
    if (other.mergeCommit === null || other.base !== base) stop = await merge(other.ref, commit);
    if (!stop) held.set(other.ref, commit);
  }
  const earlier = !stop && task.feedback?.startsWith(`${base} was rewritten`)
    ? `The history of ${base} changed, and the branch has been brought up to it. See that the work still fits.`
    : task.feedback;
  const isNews = stop !== undefined && !earlier?.endsWith(stop);
  const feedback = isNews ? [earlier, stop].filter(Boolean).join("\n") : earlier;
  return { builtOn: [...held].map(([task, commit]) => ({ task, commit })), feedback };
}

/**
 * Gives a task its branch and a checkout of it, and returns the task. It is safe to repeat. Where the branch must take
 * in the base or a prerequisite, it starts that merge, so that the author only has to edit the files in conflict.
 */
export async function startWork(team: Team, who: Identity, ref: string, options: StartOptions = {}): Promise<Task> {
  const git = gitOf(team);
  const byHand = options.checkout !== undefined || options.inTeamFolder === true;
  const start = await team.write(who, (draft): Start | Task => {
    const task = requireTask(draft, ref);
    refuseUnworkable(draft, task);
    if (options.base !== undefined) refuseLaunched(draft.actor, "choose a base");
    if (byHand && task.checkout !== "worktree") refuseLaunched(draft.actor, "give a branch to a task that has none");
    const refusal = holderRefusal(draft, task);
    if (refusal) throw refusal;
    if (!byHand && (task.checkout !== "worktree" || !teamRecord(draft).git)) return joinTask(draft, task);
    const agent = draft.actor.role === task.role ? draft.actor.name : task.claimedBy ?? task.role;
    const prerequisites = prerequisitesOf(draft, task);
    return { task, agent, base: baseOf(draft, task), policy: policyOf(draft), prerequisites, byHand };
  });
  if (!("task" in start)) return start;

  const { task, agent } = start;
  if (options.base !== undefined && task.branch === null) start.base = await resolveBase(git, options.base);
  const wanted = `${agent}/${task.id.toLowerCase()}-${slug(task.title)}`;
  const purpose = `teamwork: for ${team.name} ${task.ref} on ${start.base}, as of ${task.updated}`;
  const branch = task.branch ??
    await createBranch(git, wanted, `refs/heads/${start.base}`, purpose).catch(async (error) => {
      await requireBranch(git, start.base);
      throw error;
    });
  const worktree = await place(team, start, branch, options).catch(async (error) => {
    if (task.branch === null) await git.attempt(["branch", "-D", branch]);
    throw error;
  });
  const staysPut = (task.status === "review" && task.branch !== null) || isMerging(worktree);
  const { builtOn, feedback } = staysPut ? task : await catchUp(team, start, worktree);

  return team.write(who, (draft) => {
    const current = requireTask(draft, ref);
    refuseUnworkable(draft, current);
    const joined = joinTask(draft, current);
    const fields = { branch, base: start.base, worktree, builtOn, feedback };
    const isSame = JSON.stringify({ ...joined, ...fields }) === JSON.stringify(joined);
    if (isSame) return joined;
    const firstTime = joined.branch === null ? { ...statusFields(joined, "doing"), checkout: "worktree" as const } : {};
    const land = joined.checkout === "worktree" ? undefined : true;
    const entry = { action: "branch.start", detail: `${branch} from ${start.base}` };
    return changeTask(draft, joined, entry, { ...firstTime, ...fields, land });
  });
}
