import { readNote } from "../checks/pool-layout.ts";
import { providedIn } from "../checks/provisions.ts";
import { sample } from "../engine/text.ts";
import { gitAt } from "../git/configured.ts";
import { fetchInto } from "../git/move-base.ts";
import { requireCommit } from "../git/revisions.ts";
import type { LocalChange } from "../git/status.ts";
import { filesInSubmodules } from "../git/worktree-rescue.ts";
import { exists } from "../platform/files.ts";
import type { Team } from "../store/team.ts";

/** Puts a worktree of ours back on its branch, if the agent only went on from there under another name or none. */
export async function returnToBranch(team: Team, worktree: string, branch: string): Promise<boolean> {
  if (readNote(worktree, "tenancy") === undefined) return false;
  const git = gitAt(worktree, team.host.env);
  if ((await fetchInto(git, { base: branch, to: await requireCommit(git, "HEAD") })).code !== 0) return false;
  await git.run(["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
  return true;
}

/** Says what work a commit of these changes would leave behind, because it lies in another repository. */
export async function workLeftBehind(
  team: Team,
  worktree: string,
  changes: readonly LocalChange[],
): Promise<string | undefined> {
  const nested = changes.filter(({ path, code }) => code === "??" && exists(`${worktree}/${path}/.git`));
  if (nested.length > 0) {
    return `Git commits no file that lies in a repository of its own. Remove: ${
      sample(nested.map(({ path }) => `${path}/.git`))
    }`;
  }
  const search = { isProvided: providedIn(worktree), ignored: false };
  const work = await filesInSubmodules(gitAt(worktree, team.host.env), search);
  return work && `This would not land: ${work}. Undo that, or commit it in that submodule.`;
}
