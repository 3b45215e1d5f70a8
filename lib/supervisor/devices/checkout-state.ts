import { providedIn } from "../../checks/provisions.ts";
import { Refusal } from "../../engine/refusal.ts";
import { sample } from "../../engine/text.ts";
import type { Git } from "../../git/git.ts";
import { changedPaths } from "../../git/revisions.ts";
import { withScratchIndex } from "../../git/scratch-index.ts";
import { rescue } from "../../git/worktree-rescue.ts";
import { readText, unlessMissing } from "../../platform/files.ts";

const GITLINK = "160000";

/** All that git knows of a checkout, as objects that can be sent. */
export interface CheckoutState {
  head: string;
  /** A commit on top of `head` with the files as they are, untracked ones included. */
  files: string;
  /** What is being merged in, or nothing. */
  merging: string;
  /** How the index differs from `head`, as `git update-index --index-info` reads it. */
  index: string[];
  /** The objects that all this needs. */
  objects: string[];
}

/** One of git's own files for a checkout; empty if there is none. */
export async function gitFile(git: Git, name: string): Promise<string> {
  return readText(await git.run(["rev-parse", "--path-format=absolute", "--git-path", name]))?.trim() ?? "";
}

async function indexChanges(git: Git): Promise<string[]> {
  const fields = await git.paths(["diff-index", "--cached", "-z", "--no-renames", "--ita-invisible-in-index", "HEAD"]);
  // A path in conflict shows as removed here, which makes room for its stages.
  const changed = fields.flatMap((field, at) => {
    const [, mode, , id] = field.split(" ");
    return at % 2 === 0 ? [`${mode} ${id} 0\t${fields[at + 1]}`] : [];
  });
  return [...changed, ...await git.paths(["ls-files", "-z", "--unmerged"])];
}

/** Captures a checkout under `ref`, and changes nothing in it. Ignored, provided and `secret` files are left out. */
export async function captureCheckout(git: Git, ref: string, secret: readonly string[]): Promise<CheckoutState> {
  const isProvided = providedIn(git.cwd);
  const [, ...nested] = await rescue(git, ref, (path) => isProvided(path) || secret.includes(path));
  for (const other of nested) await git.run(["update-ref", "-d", other]);
  const [head, files] = (await git.run(["rev-parse", "HEAD", ref])).split("\n");
  const [merging, index] = await Promise.all([gitFile(git, "MERGE_HEAD"), indexChanges(git)]);
  const blobs = index.map((entry) => entry.split(" ")).filter(([mode]) => Number(mode) > 0 && mode !== GITLINK)
    .map(([, id]) => id);
  return { head, files, merging, index, objects: [files, ...merging.split("\n"), ...blobs].filter(Boolean) };
}

/**
 * Makes the edits between two commits in a checkout's files, or refuses and makes none if one of those files has
 * changed here too. With `isOwn`, files that the agent added in spite of an ignore rule are added here as well.
 */
export async function applyEdits(git: Git, from: string, to: string, isOwn: boolean): Promise<void> {
  const added = await changedPaths(git, from, to, "A");
  // Git would overwrite an ignored file without a word.
  const inTheWay = added.filter((path) =>
    unlessMissing(() => Deno.lstatSync(`${git.cwd}/${path}`))?.isDirectory === false
  );
  if (inTheWay.length > 0) throw new Refusal("in-the-way", `it would overwrite ${sample(inTheWay, 3)}`, "");
  await withScratchIndex(git, from, async (scratch) => {
    await scratch.attempt(["update-index", "-q", "--refresh"]);
    await scratch.run(["read-tree", "-m", "-u", from, to], { detached: true });
  });
  if (!isOwn || added.length === 0) return;
  const ignored = await git.attempt(["check-ignore", "-z", "--stdin"], { stdin: added.join("\0") });
  if (ignored.stdout) await git.run(["update-index", "--add", "-z", "--stdin"], { stdin: ignored.stdout });
}
