import { dirname, normalize, resolve } from "pathe";
import { readText, unlessMissing } from "../platform/files.ts";
import type { Git } from "./git.ts";

/** A checkout of the repository, as git lists it. */
export interface Worktree {
  path: string;
  head: string;
  /** `null` on a detached HEAD. */
  branch: string | null;
  locked: boolean;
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
