import { exists, unlessMissing } from "../platform/files.ts";
import type { Git, GitResult } from "./git.ts";
import { adminFolder } from "./worktree.ts";

/** Whether a local file's text may give way to the text that is coming in. */
export type Replaceable = (path: string, local: string, incoming: string) => boolean;

/** The changed or untracked files that moving a checkout to `target` would overwrite. Ignored ones are left out. */
async function filesInTheWay(git: Git, target: string): Promise<string[]> {
  const [incoming, { changes }] = await Promise.all([
    git.paths(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", "HEAD", target]),
    checkoutStatus(git),
  ]);
  // A file that is both staged and changed again has a version that only the index holds.
  const local = new Set(changes.filter(({ code }) => ["??", " M", "A ", "M "].includes(code)).map(({ path }) => path));
  return incoming.filter((path) => local.has(path));
}

/**
 * Runs a command that moves a checkout to `target`. If git refuses over files that hold nothing of the user's, these
 * get the target's text and it runs again. They are put back if that fails too.
 */
export async function moveCheckout(
  git: Git,
  target: string,
  args: readonly string[],
  replaceable: Replaceable,
): Promise<GitResult> {
  const move = (): Promise<GitResult> => git.attempt(args, { detached: true });
  const first = await move();
  if (first.code === 0) return first;
  const saved = new Map<string, Uint8Array>();
  for (const path of await filesInTheWay(git, target)) {
    if (!unlessMissing(() => Deno.lstatSync(`${git.cwd}/${path}`))?.isFile) continue;
    const bytes = Deno.readFileSync(`${git.cwd}/${path}`);
    const { code, stdout } = await git.attempt(["cat-file", "--filters", `${target}:${path}`]);
    const local = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    if (code === 0 && !local.includes("\uFFFD") && replaceable(path, local, stdout)) saved.set(path, bytes);
  }
  if (saved.size === 0) return first;
  const onSaved = (...words: string[]): Promise<GitResult> =>
    git.attempt(["--literal-pathspecs", ...words, "--", ...saved.keys()], { detached: true });
  if ((await onSaved("restore", `--source=${target}`, "--staged", "--worktree")).code !== 0) return first;
  const second = await move();
  if (second.code === 0) return second;
  await onSaved("reset", "--quiet", "HEAD");
  for (const [path, bytes] of saved) Deno.writeFileSync(`${git.cwd}/${path}`, bytes);
  return second;
}

/** Switches a checkout to a branch. Local edits are kept, and no ignored file is overwritten. */
export function switchBranch(git: Git, branch: string, replaceable: Replaceable): Promise<GitResult> {
  const args = ["switch", "--quiet", "--no-guess", "--no-overwrite-ignore", "--", branch];
  return moveCheckout(git, `refs/heads/${branch}`, args, replaceable);
}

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
