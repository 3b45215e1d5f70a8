import { unlessMissing } from "../platform/files.ts";
import type { Git, GitResult } from "./git.ts";
import { changedPaths } from "./revisions.ts";
import { checkoutStatus, isMerging } from "./status.ts";
import { textAt } from "./tree.ts";

const LARGEST_TEXT = 50_000_000;

/** A file that is in the way: its text in the checkout, at HEAD and at the commit that is coming in. */
export interface Clash {
  path: string;
  local: string;
  committed: string | undefined;
  incoming: string;
}

/** The text that such a file can have afterwards with nothing of the user's lost, if there is one. */
export type Reconcile = (clash: Clash) => string | undefined;

/** The changed or untracked files that moving a checkout to `target` would overwrite. Ignored ones are left out. */
async function filesInTheWay(git: Git, target: string): Promise<string[]> {
  const [incoming, { changes }] = await Promise.all([
    changedPaths(git, "HEAD", target, "d"),
    checkoutStatus(git),
  ]);
  // A file that is both staged and changed again has a version that only the index holds.
  const local = new Set(changes.filter(({ code }) => ["??", " M", "A ", "M "].includes(code)).map(({ path }) => path));
  return incoming.filter((path) => local.has(path));
}

async function reconciled(
  git: Git,
  target: string,
  reconcile: Reconcile,
): Promise<Map<string, Clash & { after: string }>> {
  const texts = new Map<string, Clash & { after: string }>();
  const staged = new Set(await git.paths(["diff-index", "--cached", "-z", "--name-only", target, "--"]));
  for (const path of (await filesInTheWay(git, target)).filter((path) => staged.has(path))) {
    const info = unlessMissing(() => Deno.lstatSync(`${git.cwd}/${path}`));
    if (!info?.isFile || info.size > LARGEST_TEXT) continue;
    const local = Deno.readTextFileSync(`${git.cwd}/${path}`);
    const [committed, incoming] = await Promise.all(["HEAD", target].map((commit) => textAt(git, commit, path, true)));
    if (incoming === undefined || `${local}${incoming}`.includes("\uFFFD")) continue;
    const after = reconcile({ path, local, committed, incoming });
    if (after !== undefined) texts.set(path, { path, local, committed, incoming, after });
  }
  return texts;
}

/** The uncommitted files that hold nothing which `target` lacks. */
export async function supersededFiles(git: Git, target: string, reconcile: Reconcile): Promise<Clash[]> {
  return [...(await reconciled(git, target, reconcile)).values()].filter(({ after, incoming }) => after === incoming);
}

/** Runs a merge of `target`. If git will not start it over files that `target` supersedes, these give way. */
export async function mergeOver(
  git: Git,
  target: string,
  merge: () => Promise<GitResult>,
  reconcile: Reconcile,
): Promise<GitResult> {
  const first = await merge();
  const files = first.code === 0 || isMerging(git.cwd) ? [] : await supersededFiles(git, target, reconcile);
  if (files.length === 0) return first;
  for (const { path, committed } of files) {
    if (committed === undefined) Deno.removeSync(`${git.cwd}/${path}`);
    else Deno.writeTextFileSync(`${git.cwd}/${path}`, committed);
  }
  const second = await merge();
  if (second.code === 0 || isMerging(git.cwd)) return second;
  for (const { path, local } of files) Deno.writeTextFileSync(`${git.cwd}/${path}`, local);
  return second;
}

/**
 * Runs a command that moves a checkout to `target`. If git refuses over files that can be reconciled, it runs again
 * with their new text staged, as git then leaves them alone. If that fails too, they are `putBack`.
 */
export async function moveCheckout(
  git: Git,
  target: string,
  args: readonly string[],
  reconcile: Reconcile,
): Promise<GitResult & { putBack?: string[] }> {
  const first = await git.attempt(args, { detached: true });
  if (first.code === 0) return first;
  const texts = await reconciled(git, target, reconcile);
  const paths = [...texts.keys()];
  if (paths.length === 0 || (await restorePaths(git, target, paths, { files: false })).code !== 0) return first;
  for (const [path, { after }] of texts) Deno.writeTextFileSync(`${git.cwd}/${path}`, after);
  const second = await git.attempt(args, { detached: true });
  if (second.code === 0) return second;
  await restorePaths(git, "HEAD", paths, { files: false });
  for (const [path, { local }] of texts) Deno.writeTextFileSync(`${git.cwd}/${path}`, local);
  return { ...second, putBack: paths };
}

/** Sets these paths in the index, and with `files` in the checkout too, to what a commit has. */
export function restorePaths(
  git: Git,
  commit: string,
  paths: readonly string[],
  { files }: { files: boolean },
): Promise<GitResult> {
  const options = ["--staged", ...files ? ["--worktree"] : [], "--pathspec-from-file=-", "--pathspec-file-nul"];
  const args = ["--literal-pathspecs", "restore", `--source=${commit}`, ...options];
  return git.attempt(args, { stdin: paths.join("\0"), detached: true });
}

/** Switches a checkout to a branch. Local edits are kept, and no ignored file is overwritten. */
export function switchBranch(git: Git, branch: string, reconcile: Reconcile): Promise<GitResult> {
  const args = ["switch", "--quiet", "--no-guess", "--no-overwrite-ignore", "--", branch];
  return moveCheckout(git, `refs/heads/${branch}`, args, reconcile);
}
