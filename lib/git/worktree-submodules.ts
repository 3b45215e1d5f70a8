import { exists } from "../platform/files.ts";
import { configured, gitAt } from "./configured.ts";
import type { Git } from "./git.ts";

/** A repository inside another, at the commit that the outer one records. */
export interface Gitlink {
  path: string;
  commit: string;
}

/** The gitlinks in a checkout's index. */
export async function gitlinks(git: Git): Promise<Gitlink[]> {
  return (await git.paths(["ls-files", "--stage", "-z"])).flatMap((line) => {
    const [, commit, path] = /^160000 (\S+) \d\t(.*)$/s.exec(line) ?? [];
    return path ? [{ path, commit }] : [];
  });
}

/** The paths of a checkout's submodules that are checked out, nested ones included. */
export async function submodulePaths(git: Git): Promise<string[]> {
  if (!exists(`${git.cwd}/.gitmodules`)) return [];
  const paths: string[] = [];
  for (const { path } of await gitlinks(git)) {
    if (!exists(`${git.cwd}/${path}/.git`)) continue;
    const nested = await submodulePaths(gitAt(`${git.cwd}/${path}`, git.env));
    paths.push(path, ...nested.map((inner) => `${path}/${inner}`));
  }
  return paths;
}

/** The names of the declared submodules. `source` is the option of `git config` that says where to read them. */
export async function namesByPath(git: Git, source = "--file=.gitmodules"): Promise<Map<string, string>> {
  const found = await git.ask(["config", "-z", source, "--get-regexp", "^submodule\\..*\\.path$"]);
  return new Map(
    [...(found ?? "").matchAll(/submodule\.([^\n]*)\.path\n([^\0]*)\0/g)].map(([, name, path]) => [path, name]),
  );
}

async function updateSubmodule(git: Git, name: string, { path, commit }: Gitlink, own: string): Promise<void> {
  // `--init` would write to the user's configuration; marking it active for this call does not.
  const active = configured(git, { [`submodule.${name}.active`]: "true" });
  const update = ["submodule", "--quiet", "update", "--force", "--", `:(literal)${path}`];
  const inner = gitAt(`${git.cwd}/${path}`, git.env);
  if (exists(`${own}/.git`)) {
    if (!exists(`${inner.cwd}/.git`)) {
      await configured(active, { [`submodule.${name}.url`]: own, "protocol.file.allow": "always" }).attempt(update);
      const origin = await gitAt(own, git.env).ask(["remote", "get-url", "origin"]);
      if (origin) await inner.attempt(["remote", "set-url", "--", "origin", origin]);
    } else if (await inner.ask(["cat-file", "-e", commit]) === undefined) {
      await inner.attempt(["fetch", "--quiet", "--no-tags", "--", own, commit]);
    }
  }
  await active.run(update);
}

/**
 * Checks out every submodule at its recorded commit, discarding edits. Commits come from the same submodule of the
 * checkout at `source` where it has them, so those that were never pushed work too, and otherwise from the remote.
 */
export async function updateSubmodules(git: Git, source: string): Promise<void> {
  if (!exists(`${git.cwd}/.gitmodules`)) return;
  const names = await namesByPath(git);
  for (const link of await gitlinks(git)) {
    const name = names.get(link.path);
    if (name === undefined) continue;
    await updateSubmodule(git, name, link, `${source}/${link.path}`);
    await updateSubmodules(gitAt(`${git.cwd}/${link.path}`, git.env), `${source}/${link.path}`);
  }
}
