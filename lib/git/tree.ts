import type { Git } from "./git.ts";
import { withScratchIndex } from "./worktree-rescue.ts";

/** A commit's tree with some files set to these blobs. */
export function treeWith(git: Git, commit: string, blobs: ReadonlyMap<string, string>): Promise<string> {
  const stdin = [...blobs].map(([path, blob]) => `100644 ${blob}\t${path}\0`).join("");
  return withScratchIndex(git, commit, async (scratch) => {
    await scratch.run(["update-index", "-z", "--index-info"], { stdin });
    return scratch.run(["write-tree"]);
  });
}

/** A file's text at a commit, as it is stored or as a checkout would write it. */
export async function textAt(
  git: Git,
  commit: string,
  path: string,
  asCheckedOut = false,
): Promise<string | undefined> {
  const { code, stdout } = await git.attempt(["cat-file", asCheckedOut ? "--filters" : "blob", `${commit}:${path}`]);
  return code === 0 ? stdout : undefined;
}
