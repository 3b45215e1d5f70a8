import { poolOf } from "../../checks/pool-layout.ts";
import { acquireWorktree } from "../../checks/worktree-pool.ts";
import { type Removal, removeWorktree } from "../../checks/worktree-remove.ts";
import { slug } from "../../engine/names.ts";
import { baseOf } from "../../engine/task-submit.ts";
import { type Task, TASKS } from "../../engine/task.ts";
import { readBranches } from "../../git/branches.ts";
import { isAncestor } from "../../git/revisions.ts";
import { exists } from "../../platform/files.ts";
import type { Team } from "../../store/team.ts";
import { gitOf } from "../../workflow/team-git.ts";
import type { Lines } from "../_core/lines.ts";

/** What became of a worktree that is no longer needed. */
export interface Tidied extends Pick<Removal, "kept"> {
  path: string;
}

/**
 * Brings each pending teammate's branch up to the base, and gives it a worktree of its own name. A session resumes
 * only in its own folder, and a numbered one could go to another task while this teammate is stopped.
 */
export async function prepareWorktrees(team: Team): Promise<void> {
  const pending = await team.read((state) =>
    state.list(TASKS, { status: "todo" }).filter(({ branch, worktree }) => branch !== null && worktree === null)
      .map((task) => ({ branch: task.branch!, startPoint: `refs/heads/${baseOf(state, task)}` }))
  );
  if (pending.length === 0) return;
  const { folder } = await poolOf(team);
  const git = gitOf(team);
  await Promise.all(pending.map(async ({ branch, startPoint }) => {
    // Git itself refuses to move a branch that is checked out.
    if (await isAncestor(git, `refs/heads/${branch}`, startPoint)) {
      await git.attempt(["branch", "--force", "--no-track", branch, startPoint]);
    }
    await acquireWorktree(team, { branch, startPoint, path: `${folder}/${slug(branch, 80)}` });
  }));
}

/** Removes the worktrees that have these tasks' branches, except those that hold anything uncommitted. */
export async function tidyWorktrees(team: Team, tasks: readonly (Task | undefined)[]): Promise<Tidied[]> {
  const names = tasks.flatMap((task) => task?.branch ?? []);
  if (names.length === 0) return [];
  const tidied: Tidied[] = [];
  for (const { checkout: path } of (await readBranches(gitOf(team), names)).values()) {
    if (path === null || !exists(path)) continue;
    tidied.push({ path, kept: (await removeWorktree(team, path, { commits: "unreachable", ignored: true })).kept });
  }
  return tidied;
}

/** Says which worktrees were removed, and why the others were not. */
export function tidiedLines(worktrees: readonly Tidied[]): Lines {
  return worktrees.map(({ path, kept }) =>
    kept ? `Kept the worktree ${path}: ${kept}` : `Removed the worktree ${path}`
  );
}
