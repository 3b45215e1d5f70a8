import { acquireWorktree } from "../checks/worktree-pool.ts";
import { type Identity, refuseLaunched } from "../engine/actor.ts";
import { folderName, slug } from "../engine/names.ts";
import { policyOf } from "../engine/policy.ts";
import { prerequisitesOf } from "../engine/prerequisites.ts";
import { Refusal } from "../engine/refusal.ts";
import { statusFields } from "../engine/task-edit.ts";
import { requireTask } from "../engine/task-handle.ts";
import { baseOf, holderRefusal, joinTask, refuseUnworkable } from "../engine/task-submit.ts";
import { changeTask, type Task } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import { createBranch, resolveBase } from "../git/branches.ts";
import { switchBranch } from "../git/checkout.ts";
import { requireBranch } from "../git/repository.ts";
import { isMerging } from "../git/status.ts";
import type { Team } from "../store/team.ts";
import { catchUp, type Start } from "./catch-up.ts";
import { reconciler } from "./records.ts";
import { gitOf } from "./team-git.ts";

/** Where and from what a task's branch starts. By default it gets a pooled worktree outside the project. */
export interface StartOptions {
  base?: string;
  /** A checkout to switch to the branch, in place of a worktree. */
  checkout?: string;
  /** Puts the worktree under the team's `Runtime/Worktrees/`. */
  inTeamFolder?: boolean;
  signal?: AbortSignal;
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
