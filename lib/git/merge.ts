import { Refusal } from "../engine/refusal.ts";
import { scratchCommit } from "./commit-tree.ts";
import type { Git } from "./git.ts";

/** Merges two commits without a checkout. With conflicts, the tree holds their markers. */
export async function mergeTree(
  git: Git,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const { code, stdout, stderr } = await git.attempt(args);
  const [tree, ...conflicts] = stdout.split("\0").filter(Boolean);
  // Exit 1 also stands for a bad revision, and then no tree is printed.
  if (code > 1 || !tree) {
    throw new Refusal("git-failed", `git merge-tree failed: ${stderr.trim()}`, "Teamwork needs git 2.38 or later.");
  }
  return { tree, conflicts: code === 1 && conflicts.length === 0 ? ["(a renamed folder)"] : conflicts };
}

/** The commit whose tree is what `tip` shares with all of `others`. A branch's own change is its diff from there. */
export async function forkPoint(git: Git, tip: string, others: readonly string[]): Promise<string> {
  let [point, ...rest] = (await git.run(["merge-base", "--all", tip, ...others])).split("\n");
  for (const other of rest) {
    const { tree } = await mergeTree(git, point, other);
    point = await scratchCommit(git, tree, [point, other], "fork point");
  }
  return point;
}
