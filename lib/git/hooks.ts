import { isAbsolute, normalize, resolve } from "pathe";
import type { Git } from "./git.ts";

/** A relative `core.hooksPath`, which git reads from the top of each checkout, and whether it lies among its files. */
async function relativeHooks(project: Git): Promise<{ path: string; isInTree: boolean } | undefined> {
  const typed = await project.ask(["config", "--type=path", "core.hooksPath"]);
  if (!typed || isAbsolute(typed)) return undefined;
  const path = normalize(typed).replace(/\/$/, "");
  return { path, isInTree: !/^(\.|\.\.|\.git)(\/|$)/.test(path) };
}

/** The project's untracked hooks, such as husky's `.husky/_`. In a worktree that lacks them, git silently runs none. */
export async function untrackedHooks(project: Git): Promise<string[]> {
  const hooks = await relativeHooks(project);
  return hooks?.isInTree ? project.paths(["ls-files", "-z", "--others", "--", `:(literal)${hooks.path}/`]) : [];
}

/** Options that lead git in a worktree to the hooks that the project keeps outside its files, as in `.git/hooks`. */
export async function hookOptions(project: Git): Promise<string[]> {
  const hooks = await relativeHooks(project);
  return hooks && !hooks.isInTree ? ["-c", `core.hooksPath=${resolve(project.cwd, hooks.path)}`] : [];
}
