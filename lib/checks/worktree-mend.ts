import { gitAt } from "../git/configured.ts";
import { commonFolder, linkTarget, listWorktrees, registeredPath, type Worktree } from "../git/worktree.ts";
import { gitlinks } from "../git/worktree-submodules.ts";
import { isBelow, removeTree } from "../platform/file-tree.ts";
import { exists, replaceFile, subfolders } from "../platform/files.ts";
import type { Env } from "../platform/host.ts";
import { workspaceFolder } from "../store/layout.ts";
import type { Team } from "../store/team.ts";
import { type Pool, readNote, withRegistry } from "./pool-layout.ts";

/** Whether the engine looks after the worktree at this path. The user's own are never touched. */
export function isOurs(pool: Pool, path: string): boolean {
  const isInOurFolders = isBelow(pool.root, path) || isBelow(workspaceFolder(pool.team.project), path);
  return isInOurFolders || readNote(path, "tenancy") !== undefined;
}

/** Points a checkout, and each submodule in it, at git's folder for it. */
async function relink(path: string, folder: string, env: Env): Promise<void> {
  replaceFile(`${path}/.git`, `gitdir: ${folder}\n`);
  if (!exists(`${folder}/modules`)) return;
  const git = gitAt(path, env);
  for (const link of await gitlinks(git)) {
    const submodule = `${path}/${link.path}`;
    const name = linkTarget(submodule)?.split("/modules/").slice(1)
      .map((_, index, parts) => parts.slice(index).join("/modules/"))
      .find((candidate) => exists(`${folder}/modules/${candidate}/config`));
    if (!name) continue;
    await git.run(["config", `--file=${folder}/modules/${name}/config`, "core.worktree", submodule]);
    await relink(submodule, `${folder}/modules/${name}`, env);
  }
}

// `git worktree repair` and `prune` act on all worktrees: the user's, and in a copied project the original's.
async function mend(pool: Pool, folder: string): Promise<void> {
  const { project, host } = pool.team;
  const registered = registeredPath(folder);
  if (!registered || linkTarget(registered) === folder) return;
  const inWorkspace = registered.split(workspaceFolder("")).slice(1).at(-1);
  const path = inWorkspace ? workspaceFolder(project) + inWorkspace : registered;
  if (!isOurs(pool, path)) return;
  const target = linkTarget(path);
  const isAnothers = !inWorkspace && target !== undefined && registeredPath(target) === path;
  if (!exists(path) || isAnothers) return exists(`${folder}/locked`) ? undefined : removeTree(folder);
  replaceFile(`${folder}/gitdir`, `${path}/.git\n`);
  await relink(path, folder, host.env);
}

const registries = new WeakMap<Team, string>();

/** Every checkout of the project, once ours are linked again after a move, and forgotten if their folder is gone. */
export function mendedWorktrees(pool: Pool): Promise<Worktree[]> {
  const git = gitAt(pool.team.project, pool.team.host.env);
  return withRegistry(pool, async () => {
    const registry = registries.get(pool.team) ?? `${await commonFolder(git)}/worktrees`;
    registries.set(pool.team, registry);
    for (const name of subfolders(registry)) await mend(pool, `${registry}/${name}`);
    return listWorktrees(git);
  });
}
