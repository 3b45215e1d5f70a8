import { acquireWorktree } from "../checks/worktree-pool.ts";
import { type Identity, refuseLaunched } from "../engine/actor.ts";
import { folderName, slug } from "../engine/names.ts";
import { type Policy, policyOf } from "../engine/policy.ts";
import { finishedCommits, isBehind, prerequisitesOf } from "../engine/prerequisites.ts";
import { Refusal } from "../engine/refusal.ts";
import { statusFields } from "../engine/task-edit.ts";
import { baseOf, holderRefusal, joinTask, refuseUnworkable, requireTask } from "../engine/task-submit.ts";
import { changeTask, type Task } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import { sample } from "../engine/text.ts";
import { createBranch, resolveBase } from "../git/branches.ts";
import { isMerging, switchBranch } from "../git/checkout.ts";
import { branchTip, requireBranch } from "../git/repository.ts";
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
}

async function switchTo(team: Team, checkout: string, branch: string): Promise<string> {
  const { code, stderr } = await switchBranch(gitOf(team, checkout), branch, reconciler(team));
  if (code === 0) return checkout;
  const message = `${checkout} cannot switch to ${branch}:\n${stderr.trim()}`;
  throw new Refusal("git-failed", message, "Commit or move those changes, or add --worktree.");
}

function place(team: Team, { agent, base }: Start, branch: string, options: StartOptions): Promise<string> {
  if (options.checkout) return switchTo(team, options.checkout, branch);
  const path = options.inTeamFolder ? `${team.paths.runtime}/Worktrees/${folderName(agent)}` : undefined;
  return acquireWorktree(team, { branch, startPoint: `refs/heads/${base}`, path, signal: options.signal });
}

/** Merges a commit into the branch. A conflict stays in the folder for the author to resolve. */
async function mergeIn(
  team: Team,
  { task, policy }: Start,
  folder: string,
  name: string,
  commit: string,
): Promise<boolean> {
  const text = { type: "chore", scope: task.id.toLowerCase(), subject: `merge ${name}`, role: task.role };
  const message = styledMessage(policy, { ...text, fields: { Task: task.ref } });
  const options = ["--quiet", "--ff", "--commit", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
  const env = identityOf(team, policy, task.role);
  const args = ["merge", ...options, "--no-log", "--no-edit", "--message", message, commit];
  return (await gitOf(team, folder).attempt(args, { env, detached: true })).code === 0;
}

/** Brings in the base where that is due, and the prerequisites' work. Returns what the branch is then built on. */
async function catchUp(team: Team, start: Start, folder: string): Promise<Task["builtOn"]> {
  const { task, base, prerequisites } = start;
  const isNew = task.branch === null;
  const builtOn = new Map(task.builtOn.map((entry) => [entry.task, entry.commit]));
  const due = prerequisites.filter((other) => isBehind(task, other) || (other.branch && !builtOn.has(other.ref)));
  const needsBase = !isNew && (task.repair === "merge" || due.some(({ mergeCommit }) => mergeCommit !== null));
  if (needsBase && !await mergeIn(team, start, folder, base, `refs/heads/${base}`)) return task.builtOn;
  for (const other of due) {
    const commit = finishedCommits(other)[0] ?? await branchTip(gitOf(team), other.branch!);
    if (commit === undefined) continue;
    const isOnBase = other.mergeCommit !== null && other.base === base;
    if (!isOnBase && !await mergeIn(team, start, folder, other.ref, commit)) break;
    builtOn.set(other.ref, commit);
  }
  return [...builtOn].map(([task, commit]) => ({ task, commit }));
}

/** The task's feedback, with word of the merge that stopped in its checkout. */
async function withMergeNote(team: Team, { feedback }: Task, folder: string): Promise<string> {
  const files = await gitOf(team, folder).paths(["diff", "-z", "--name-only", "--diff-filter=U"]);
  const note = files.length > 0
    ? `A merge is under way in its checkout. Resolve the conflicts, keeping what both sides meant, in: ${
      sample(files, 20)
    }`
    : "A merge is under way in its checkout, and the next commit concludes it.";
  return feedback ? `${feedback}\n${note}` : note;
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
    const refusal = holderRefusal(draft, task);
    if (refusal) throw refusal;
    if (!byHand && (task.checkout !== "worktree" || !teamRecord(draft).git)) return joinTask(draft, task);
    const agent = draft.actor.role === task.role ? draft.actor.name : task.claimedBy ?? task.role;
    const prerequisites = prerequisitesOf(draft, task);
    return { task, agent, base: baseOf(draft, task), policy: policyOf(draft), prerequisites };
  });
  if (!("task" in start)) return start;

  const { task, agent } = start;
  if (options.base !== undefined && task.branch === null) start.base = await resolveBase(git, options.base);
  const wanted = `${agent}/${task.id.toLowerCase()}-${slug(task.title)}`;
  const branch = task.branch ?? await createBranch(git, wanted, `refs/heads/${start.base}`).catch(async (error) => {
    await requireBranch(git, start.base);
    throw error;
  });
  const worktree = await place(team, start, branch, options).catch(async (error) => {
    if (task.branch === null) await git.attempt(["branch", "-D", branch]);
    throw error;
  });
  const staysPut = (task.status === "review" && task.branch !== null) || isMerging(worktree);
  const builtOn = staysPut ? task.builtOn : await catchUp(team, start, worktree);
  const feedback = !staysPut && isMerging(worktree) ? await withMergeNote(team, task, worktree) : task.feedback;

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
