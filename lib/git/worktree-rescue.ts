import { sample } from "../engine/text.ts";
import { exists } from "../platform/files.ts";
import { scratchCommit } from "./commit-tree.ts";
import { gitAt } from "./configured.ts";
import type { Git } from "./git.ts";
import { withScratchIndex } from "./scratch-index.ts";
import { unsharedCommits } from "./submodule-commits.ts";
import { type Gitlink, gitlinks, submodulePaths } from "./worktree-submodules.ts";

/** Says whether a path in a worktree was put there by the engine, and so is nobody's work. */
export type IsProvided = (path: string) => boolean;

async function changedFiles(git: Git, isProvided: IsProvided, ignored: boolean): Promise<string | undefined> {
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];
  const lines = await git.paths(["--no-optional-locks", ...status, ...ignored ? ["--ignored"] : []]);
  const paths = (pattern: RegExp): string[] => lines.filter((line) => pattern.test(line)).map((line) => line.slice(3));
  const found: [string, string[]][] = [
    ["uncommitted edits", paths(/^[^?!]/)],
    ["untracked files", paths(/^\?/).filter((path) => !isProvided(path))],
    ["ignored files", paths(/^!/).filter((path) => !isProvided(path))],
  ];
  const [what, files] = found.find(([, files]) => files.length > 0) ?? [];
  return files && `${what}: ${sample(files, 3)}`;
}

/** What to look for in a worktree. */
export interface WorkSearch {
  /** The user's checkout, whose submodules may hold a commit too. */
  project: string;
  isProvided: IsProvided;
  /** Whether ignored files count as work. */
  ignored: boolean;
}

/** Describes files or submodule commits that exist only in this worktree, if there are any. */
export async function unsavedWork(git: Git, search: WorkSearch): Promise<string | undefined> {
  return await changedFiles(git, search.isProvided, search.ignored) ?? await filesInSubmodules(git, search) ??
    commitsInSubmodules(git, search.project);
}

/** Describes files that exist only in this worktree's submodules, if there are any. */
export async function filesInSubmodules(
  git: Git,
  { isProvided, ignored }: Omit<WorkSearch, "project">,
): Promise<string | undefined> {
  for (const path of await submodulePaths(git)) {
    const submodule = gitAt(`${git.cwd}/${path}`, git.env);
    const files = await changedFiles(submodule, (inner) => isProvided(`${path}/${inner}`), ignored);
    if (files) return `submodule ${path} has ${files}`;
  }
}

async function commitsInSubmodules(git: Git, project: string): Promise<string | undefined> {
  const tips = ["HEAD", "--branches", "--glob=refs/stas[h]"];
  for (const path of await submodulePaths(git)) {
    const commits = await unsharedCommits(gitAt(`${git.cwd}/${path}`, git.env), `${project}/${path}`, tips);
    if (commits.length > 0) return `submodule ${path} has unpushed commits`;
  }
}

/** Whether some ref reaches the commit, so that it outlives the worktree that has it checked out. */
export async function isOnRef(git: Git, commit: string): Promise<boolean> {
  return await git.run(["rev-list", "--max-count=1", commit, "--not", "--branches", "--tags", "--remotes"]) === "";
}

async function snapshot(git: Git, isProvided: IsProvided): Promise<{ tree: string; nested: Gitlink[] }> {
  const untracked = await git.paths(["ls-files", "-z", "--others", "--exclude-standard"]);
  const stdin = untracked.filter((path) => !isProvided(path)).map((path) => `${path.replace(/\/$/, "")}\0`).join("");
  await git.run(["add", "--update"]);
  await git.run(["update-index", "--add", "-z", "--stdin"], { stdin });
  return { tree: await git.run(["write-tree"]), nested: await gitlinks(git) };
}

async function rescueInto(home: Git, git: Git, ref: string, isProvided: IsProvided): Promise<string[]> {
  const isNested = git !== home;
  const head = await git.run(["rev-parse", "HEAD"]);
  // An index with conflicts has no tree.
  const staged = await git.ask(["write-tree"]);
  const index = staged && await scratchCommit(git, staged, [head], "staged files");
  const tips = isNested ? await git.run(["rev-list", "--no-walk", "--all"]) : "";
  const parents = [...new Set([head, index ?? "", ...tips.split("\n")])].filter(Boolean);
  const { tree, nested } = await withScratchIndex(git, staged ?? head, (scratch) => snapshot(scratch, isProvided));
  const commit = await scratchCommit(git, tree, parents, `rescued from ${git.cwd}`);
  if (isNested) await home.run(["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", git.cwd, commit]);
  await home.run(["update-ref", ref, commit, ""]);
  const refs = [ref];
  for (const [number, { path }] of nested.entries()) {
    if (!exists(`${git.cwd}/${path}/.git`)) continue;
    const inner = gitAt(`${git.cwd}/${path}`, git.env);
    refs.push(...await rescueInto(home, inner, `${ref}-sub${number + 1}`, (file) => isProvided(`${path}/${file}`)));
  }
  return refs;
}

/**
 * Saves a worktree's commits, staged files, edits and untracked files under `ref`, and those of each repository
 * inside it under a ref of its own. Returns the refs. Ignored files are not saved.
 */
export function rescue(git: Git, ref: string, isProvided: IsProvided): Promise<string[]> {
  return rescueInto(git, git, ref, isProvided);
}
