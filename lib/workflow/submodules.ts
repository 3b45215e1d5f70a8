import { poolOf, readNote } from "../checks/pool-layout.ts";
import { submoduleSources } from "../checks/worktree-prepare.ts";
import { Refusal } from "../engine/refusal.ts";
import { gitAt } from "../git/configured.ts";
import type { Git } from "../git/git.ts";
import { requireCommit } from "../git/revisions.ts";
import { rescueCommit, unsharedLinks } from "../git/submodule-commits.ts";
import { undoneMoves } from "../git/submodule-merges.ts";
import { gitlinks, outrunSubmodules, updateSubmodules } from "../git/worktree-submodules.ts";
import { shellQuote } from "../platform/shell.ts";
import type { Team } from "../store/team.ts";
import type { Problem, Subject } from "./change-inspection.ts";

/** The submodule commits that a branch records and that nobody else could fetch. Each is saved under a rescue ref. */
export async function unsharedSubmodules(team: Team, { task, base }: Subject, commit: string): Promise<Problem[]> {
  if (!task.worktree) return [];
  const git = gitAt(task.worktree, team.host.env);
  const problems: Problem[] = [];
  for (const link of await unsharedLinks(git, team.project, commit, `refs/heads/${base}`)) {
    const short = link.commit.slice(0, 12);
    const push = `git -C ${shellQuote(`${git.cwd}/${link.path}`)} push origin ${short}:refs/heads/teamwork-${short}`;
    const saved = await rescueCommit(git, link).then((ref) => ` That commit is saved as ${ref}.`, () => "");
    const reason = `The submodule ${link.path} is at ${short}, which its remote does not have or cannot confirm, ` +
      `so nobody could check this branch out.${saved}\n` +
      `Go back to a commit that the remote has, or ask the user to publish this one: ${push}`;
    problems.push({ gate: "submodule", reason });
  }
  return problems;
}

/** The moves of submodules that a branch has merged in, and would undo by landing. */
export async function undoneSubmodules(team: Team, { task, base }: Subject, commit: string): Promise<Problem[]> {
  const undone = await undoneMoves(gitAt(task.worktree ?? team.project, team.host.env), commit, `refs/heads/${base}`);
  return undone.map(({ path, commit }) => ({
    gate: "undone",
    reason: `A merge moved the submodule ${path} to ${commit.slice(0, 12)}, and the branch undoes that. ` +
      "Fetch in it, and check out that commit, or one that holds both it and yours.",
  }));
}

/**
 * Runs a merge or a rebase in a task's folder. Git leaves submodules where they were, and the next commit would then
 * undo a bump that came in, so in a worktree of ours they follow. No edit is discarded.
 */
export async function withSubmodules<T>(team: Team, folder: string, move: () => Promise<T>): Promise<T> {
  if (readNote(folder, "tenancy") === undefined) return move();
  const git = gitAt(folder, team.host.env);
  const before = await requireCommit(git, "HEAD");
  const result = await move();
  const links = await outrunSubmodules(git, before);
  if (links.length === 0) return result;
  await updateSubmodules(git, { sources: await submoduleSources(await poolOf(team)), force: false }, links)
    .catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      const hint = `Before the task goes on, run: git -C ${shellQuote(folder)} submodule update --init --recursive`;
      throw new Refusal(error.code, error.message, hint);
    });
  return result;
}

/** What to do about the submodules among a merge's conflicts. They show no markers, so they would look resolved. */
export async function submoduleConflicts(git: Git, name: string, conflicts: readonly string[]): Promise<string[]> {
  return (await gitlinks(git, "MERGE_HEAD")).filter(({ path }) => conflicts.includes(path)).map(({ path, commit }) =>
    `${name} has moved the submodule ${path} to ${commit.slice(0, 12)}. Fetch in it, and check out a commit that ` +
    "holds both that and yours."
  );
}
