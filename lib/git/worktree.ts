import { dirname, normalize, resolve } from "pathe";
import { Refusal } from "../engine/refusal.ts";
import { readText, unlessMissing } from "../platform/files.ts";
import type { Env } from "../platform/host.ts";
import { Git } from "./git.ts";

/** A checkout of the repository, as git lists it. */
export interface Worktree {
  path: string;
  head: string;
  /** `null` on a detached HEAD. */
  branch: string | null;
  locked: boolean;
}

/** The same git with more configuration, for its own calls only. */
export function configured(git: Git, settings: Record<string, string>): Git {
  const env = { ...git.env };
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of Object.entries(settings)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return new Git(git.cwd, { ...env, GIT_CONFIG_COUNT: String(count) });
}

/** Git for looking after one checkout: it runs no hook, and never falls through to a repository further up. */
export function gitAt(path: string, env: Env): Git {
  return configured(new Git(path, { ...env, GIT_CEILING_DIRECTORIES: dirname(path) }), {
    "core.hooksPath": "/dev/null",
    "core.sparseCheckout": "false",
    "core.fsmonitor": "false",
    "core.ignoreStat": "false",
    "core.trustCtime": "true",
    "core.checkStat": "default",
    "core.splitIndex": "false",
    "submodule.recurse": "false",
  });
}

/** The commit that a revision names, or a refusal. */
export async function requireCommit(git: Git, revision: string): Promise<string> {
  const commit = await git.ask(["rev-parse", "--quiet", "--verify", "--end-of-options", `${revision}^{commit}`]);
  if (commit && /^[\da-f]+$/.test(commit)) return commit;
  throw new Refusal("unknown-revision", `"${revision}" is not a commit`, "Name a branch or a commit.");
}

/** Every checkout of the repository, the main one first. */
export async function listWorktrees(git: Git): Promise<Worktree[]> {
  const records = (await git.run(["worktree", "list", "--porcelain", "-z"])).split("\0\0").filter(Boolean);
  return records.map((record) => {
    const lines = record.split("\0");
    const field = (name: string): string | undefined => lines.find((line) => line.startsWith(name))?.slice(name.length);
    return {
      path: normalize(field("worktree ")!),
      head: field("HEAD ") ?? "",
      branch: field("branch refs/heads/") ?? null,
      locked: field("locked") !== undefined,
    };
  });
}

/** The folder that a linked worktree's or a submodule's `.git` file names, whether or not it exists. */
export function linkTarget(path: string): string | undefined {
  if (!unlessMissing(() => Deno.lstatSync(`${path}/.git`))?.isFile) return undefined;
  return resolve(path, readText(`${path}/.git`)!.replace(/^gitdir:/, "").trim());
}

/** The worktree that one of git's folders under `worktrees/` looks after. */
export function registeredPath(adminFolder: string): string | undefined {
  const link = readText(`${adminFolder}/gitdir`);
  return link && dirname(resolve(adminFolder, link.trim()));
}

/** Git's own folder for a linked worktree, if the two name each other. */
export function adminFolder(path: string): string | undefined {
  const folder = linkTarget(path);
  return folder && registeredPath(folder) === path ? folder : undefined;
}

/** The folder of the repository that all its worktrees share. */
export async function commonFolder(git: Git): Promise<string> {
  return normalize(await git.run(["rev-parse", "--path-format=absolute", "--git-common-dir"]));
}

/** Takes a worktree off its branch, and changes no file. */
export async function detach(git: Git): Promise<void> {
  await git.run(["update-ref", "--no-deref", "HEAD", "HEAD"]);
}
