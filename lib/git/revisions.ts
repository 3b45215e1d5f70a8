import { Refusal } from "../engine/refusal.ts";
import type { Git } from "./git.ts";

/** The commit that a revision names, if it names one. */
export async function findCommit(git: Git, revision: string): Promise<string | undefined> {
  const commit = await git.ask(["rev-parse", "--quiet", "--verify", "--end-of-options", `${revision}^{commit}`]);
  return commit && /^[\da-f]+$/.test(commit) ? commit : undefined;
}

/** The commit that a revision names, or a refusal. */
export async function requireCommit(git: Git, revision: string): Promise<string> {
  const commit = await findCommit(git, revision);
  if (commit) return commit;
  throw new Refusal("unknown-revision", `"${revision}" is not a commit`, "Name a branch or a commit.");
}

/** Whether the first commit is the second or one of its ancestors. */
export async function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  return (await git.attempt(["merge-base", "--is-ancestor", ancestor, commit])).code === 0;
}

/** The paths that differ between two commits: all, or those that a `--diff-filter` such as `A` selects. */
export function changedPaths(git: Git, from: string, to: string, filter?: string): Promise<string[]> {
  const only = filter ? [`--diff-filter=${filter}`] : [];
  return git.paths(["diff-tree", "-r", "-z", "--name-only", "--no-renames", ...only, from, to]);
}
