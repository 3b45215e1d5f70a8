import { exists } from "../platform/files.ts";
import type { Git, GitResult } from "./git.ts";
import { adminFolder } from "./worktree.ts";

/** A path that differs from HEAD or is untracked. */
export interface LocalChange {
  path: string;
  /** Its two letters in `git status --short`: the index's, then the working tree's. */
  code: string;
}

/** A checkout's branch (`null` on a detached HEAD) and its changes, or those under some paths, from one process. */
export async function checkoutStatus(
  git: Git,
  paths: readonly string[] = [],
): Promise<{ branch: string | null; changes: LocalChange[] }> {
  const options = ["--porcelain", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all"];
  const args = ["--no-optional-locks", "status", ...options, "--ignore-submodules=dirty", "--", ...paths];
  const [header, ...rows] = await git.paths(args);
  const branch = header.endsWith("(no branch)")
    ? null
    : /^## (?:No commits yet on )?(\S+?)(?:\.\.\..*)?$/.exec(header)![1];
  return { branch, changes: rows.map((row) => ({ path: row.slice(3).replace(/\/$/, ""), code: row.slice(0, 2) })) };
}

/** Stages these changes, and no others. Git must run at the top of the checkout. */
export function stageChanges(git: Git, changes: readonly LocalChange[]): Promise<GitResult> {
  const stdin = changes.filter(({ code }) => code[1] !== " ").map(({ path }) => `${path}\0`).join("");
  return git.attempt(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { stdin });
}

/** Whether a merge waits to be concluded in the checkout at this folder. */
export function isMerging(folder: string): boolean {
  return exists(`${adminFolder(folder) ?? `${folder}/.git`}/MERGE_HEAD`);
}
