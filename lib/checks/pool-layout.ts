import { basename } from "pathe";
import { slug } from "../engine/names.ts";
import { Refusal } from "../engine/refusal.ts";
import { adminFolder } from "../git/worktree.ts";
import { isBelow, realPath } from "../platform/file-tree.ts";
import { replaceFile } from "../platform/files.ts";
import { readJson } from "../platform/json-file.ts";
import { tryLock, withLock } from "../platform/lock.ts";
import { sha256 } from "../platform/sha256.ts";
import { stateFolder } from "../platform/user-folders.ts";
import type { Team } from "../store/team.ts";

/** Where a project's worktrees and their locks are. All its teams share them. */
export interface Pool {
  team: Team;
  /** Holds the pools of all projects, this one's from before a move included. */
  root: string;
  folder: string;
}

/** The project's pool, created if it is new. */
export async function poolOf(team: Team): Promise<Pool> {
  const name = `${slug(basename(team.project), 24)}-${(await sha256(team.project)).slice(0, 8)}`;
  const typed = `${stateFolder(team.host.env)}/worktrees`;
  Deno.mkdirSync(`${typed}/${name}/locks`, { recursive: true, mode: 0o700 });
  const root = realPath(typed);
  return { team, root, folder: `${root}/${name}` };
}

/** The file of one of the pool's locks. */
export function lockFile(pool: Pool, name: string): string {
  return `${pool.folder}/locks/${name}`;
}

/** Runs `action` while no other process adds, mends or removes a worktree of this project. */
export function withRegistry<T>(pool: Pool, action: () => T | Promise<T>): Promise<T> {
  return withLock(lockFile(pool, "registry"), action, Infinity);
}

/** Takes one of the pool's locks if it is free. It is held until it is disposed of, or this process dies. */
export function tryHold(pool: Pool, name: string): Disposable | undefined {
  return tryLock(lockFile(pool, name));
}

/** Whether a worktree is one whose edits are always discarded. */
export function isScratch(pool: Pool, path: string): boolean {
  return isBelow(pool.root, path) && basename(path).startsWith("check-");
}

/** Who has a worktree for work. One that is still `preparing` holds nobody's work. */
export type Tenancy =
  | { status: "preparing" }
  | { status: "held" | "kept"; team: string; branch: string }
  | { status: "free"; head: string };

/** What the pool remembers of a worktree. The notes lie in git's folder for it, so they move and go with it. */
export interface Notes {
  tenancy: Tenancy;
  provisions: {
    /** A hash of all that `copy` and `setup` depended on. */
    inputs: string;
    /** The policy's `setup` and `copy` at that time. */
    terms?: string;
    /** The stamp of each file and folder that they made, by path. */
    files: Record<string, string>;
    copied: string[];
  };
}

/** One of the notes on a worktree. */
export function readNote<K extends keyof Notes>(path: string, name: K): Notes[K] | undefined {
  const folder = adminFolder(path);
  return folder ? readJson(`${folder}/teamwork-${name}.json`) : undefined;
}

/** Git's folder for a worktree, or a refusal. */
export function notesFolder(path: string): string {
  const folder = adminFolder(path);
  if (folder) return folder;
  throw new Refusal("broken-worktree", `${path} is no longer a worktree`, "Try again.");
}

/** Replaces one of the notes on a worktree. */
export function writeNote<K extends keyof Notes>(path: string, name: K, value: Notes[K]): void {
  replaceFile(`${notesFolder(path)}/teamwork-${name}.json`, JSON.stringify(value));
}
