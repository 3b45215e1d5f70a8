import type { Git } from "./git.ts";
import { withScratchIndex } from "./scratch-index.ts";

/** A file in a tree. Mode 0 takes it out. */
export interface TreeEntry {
  mode: string;
  blob: string;
  path: string;
}

/** A commit's tree with these entries set. */
export function treeWith(git: Git, commit: string, entries: readonly TreeEntry[]): Promise<string> {
  const stdin = entries.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join("");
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
