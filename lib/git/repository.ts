import { Refusal } from "../engine/refusal.ts";
import type { Git } from "./git.ts";

/** The top folder of the checkout that git runs in, if it is in one. */
export function repositoryRoot(git: Git): Promise<string | undefined> {
  return git.ask(["rev-parse", "--show-toplevel"]);
}

/** The branch that is checked out, even before its first commit; `undefined` on a detached HEAD. */
export async function currentBranch(git: Git): Promise<string | undefined> {
  return (await git.ask(["symbolic-ref", "--quiet", "HEAD"]))?.replace("refs/heads/", "");
}

/** The commit at a local branch's tip, if there is such a branch. */
export function branchTip(git: Git, branch: string): Promise<string | undefined> {
  return git.ask(["show-ref", "--verify", "--hash", `refs/heads/${branch}`]);
}

/** The commit at a local branch's tip, or a refusal. */
export async function requireBranch(git: Git, branch: string): Promise<string> {
  const tip = await branchTip(git, branch);
  if (tip) return tip;
  if (await currentBranch(git) === branch) {
    const hint = "Work needs one to start from. Commit, or run: teamwork repo";
    throw new Refusal("no-commit", `${branch} has no commit yet`, hint);
  }
  throw new Refusal("unknown-branch", `there is no local branch "${branch}"`, "List them with: git branch");
}
