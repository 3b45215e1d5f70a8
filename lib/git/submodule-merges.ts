import { gitAt } from "./configured.ts";
import type { Git } from "./git.ts";
import { isAncestor } from "./revisions.ts";
import { commitsByPath, type Gitlink, gitlinks, hasCommit, hasSubmodules } from "./worktree-submodules.ts";

/**
 * The moves of submodules that a merge since `base` brought in, and that `commit` undoes by keeping the submodule where
 * it was. A merge leaves a submodule's checkout alone and marks no conflict in it, so that happens unnoticed.
 */
export async function undoneMoves(git: Git, commit: string, base: string): Promise<Gitlink[]> {
  if (!hasSubmodules(git)) return [];
  const merges = await git.run(["rev-list", "--merges", "--first-parent", `${base}..${commit}`]);
  if (merges === "") return [];
  const unjudged = await commitsByPath(git, commit);
  const undone: Gitlink[] = [];
  for (const merge of merges.split("\n")) {
    const before = await commitsByPath(git, `${merge}^1`);
    const forked = await commitsByPath(git, await git.ask(["merge-base", `${merge}^1`, `${merge}^2`]));
    for (const link of await gitlinks(git, `${merge}^2`)) {
      const kept = unjudged.get(link.path);
      if (kept === undefined || link.commit === forked.get(link.path)) continue;
      // Only the newest merge that moved it counts.
      unjudged.delete(link.path);
      if (kept === link.commit || kept !== before.get(link.path)) continue;
      const inner = gitAt(`${git.cwd}/${link.path}`, git.env);
      const isOwnMove = kept !== forked.get(link.path);
      if (!(isOwnMove && await hasCommit(inner, kept) && await isAncestor(inner, link.commit, kept))) undone.push(link);
    }
  }
  return undone;
}
