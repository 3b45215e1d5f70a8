import { Refusal } from "../engine/refusal.ts";
import { exists } from "../platform/files.ts";
import { configured, gitAt } from "./configured.ts";
import type { Git } from "./git.ts";

/** Where a submodule keeps the commits that it was given by another checkout, which are nobody's work there. */
export const RECEIVED = "refs/teamwork/received";
const REMOTE_HEAD = "refs/remotes/origin/HEAD";
/** A fetch that writes only the refs that it is given. */
export const BARE_FETCH = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
const FETCH = [...BARE_FETCH, "--update-shallow"];

/** A repository inside another, at the commit that the outer one records. */
export interface Gitlink {
  path: string;
  commit: string;
}

/** Whether a checkout declares any submodule. */
export function hasSubmodules(git: Git): boolean {
  return exists(`${git.cwd}/.gitmodules`);
}

/** The gitlinks in a commit, or else in a checkout's index. */
export async function gitlinks(git: Git, revision?: string): Promise<Gitlink[]> {
  return (await git.paths(revision ? ["ls-tree", "-r", "-z", revision] : ["ls-files", "--stage", "-z"])).flatMap(
    (line) => {
      const [, commit, path] = /^160000 (?:commit )?(\w+)(?: \d)?\t(.*)$/s.exec(line) ?? [];
      return path ? [{ path, commit }] : [];
    },
  );
}

/** The commit that a revision records for each submodule. Without a revision there are none. */
export async function commitsByPath(git: Git, revision: string | undefined): Promise<Map<string, string>> {
  return new Map((revision ? await gitlinks(git, revision) : []).map(({ path, commit }) => [path, commit]));
}

/** The paths of a checkout's submodules that are checked out, nested ones included. */
export async function submodulePaths(git: Git): Promise<string[]> {
  if (!hasSubmodules(git)) return [];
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

/** Whether there is a checkout here, and it has the commit. */
export async function hasCommit(git: Git, commit: string): Promise<boolean> {
  return exists(`${git.cwd}/.git`) && await git.ask(["cat-file", "-e", commit]) !== undefined;
}

/** A clone takes the source's own branches for the remote's, and `update --remote` would follow those. */
async function adoptRemote(inner: Git, source: Git): Promise<void> {
  const origin = await source.ask(["remote", "get-url", "origin"]);
  if (!origin) return;
  await inner.attempt(["remote", "set-url", "--", "origin", origin]);
  await inner.attempt(["symbolic-ref", "--delete", REMOTE_HEAD]);
  await inner.attempt([...FETCH, "--prune", "--", source.cwd, "+refs/remotes/origin/*:refs/remotes/origin/*"]);
  const head = await source.ask(["symbolic-ref", "--quiet", REMOTE_HEAD]);
  if (head) await inner.attempt(["symbolic-ref", REMOTE_HEAD, head]);
}

/** The first of these copies of a submodule that has the commit, else the first that exists. */
async function bestSource(copies: readonly Git[], commit: string): Promise<Git | undefined> {
  for (const copy of copies) if (await hasCommit(copy, commit)) return copy;
  return copies.find(({ cwd }) => exists(`${cwd}/.git`));
}

async function updateSubmodule(git: Git, name: string, { path, commit }: Gitlink, terms: Update): Promise<void> {
  // `--init` would write to the user's configuration; marking it active for this call does not.
  const active = configured(git, { [`submodule.${name}.active`]: "true" });
  const update = ["submodule", "--quiet", "update", ...terms.force ? ["--force"] : [], "--", `:(literal)${path}`];
  const inner = gitAt(`${git.cwd}/${path}`, git.env);
  const copies = terms.sources.map((source) => gitAt(`${source}/${path}`, git.env));
  const source = await hasCommit(inner, commit) ? undefined : await bestSource(copies, commit);
  if (source && !exists(`${inner.cwd}/.git`)) {
    await configured(active, { [`submodule.${name}.url`]: source.cwd, "protocol.file.allow": "always" })
      .attempt(update);
    await adoptRemote(inner, source);
  }
  if (source) await inner.attempt([...FETCH, "--", source.cwd, `${commit}:${RECEIVED}/${commit}`]);
  const { code, stderr } = await active.attempt(update);
  if (code === 0) return;
  throw new Refusal(
    "submodule-failed",
    `the submodule ${path} cannot be checked out at ${commit.slice(0, 12)}:\n${stderr.trim()}`,
    "Push that commit to the submodule's remote, or get it into the project's own copy: git submodule update --init",
  );
}

/** How submodules are updated. */
export interface Update {
  /** Checkouts of the same repository. Commits come from the first that has them, and otherwise from the remote. */
  sources: readonly string[];
  /** Whether edits are discarded. */
  force: boolean;
}

/** Checks out these submodules, and those inside them, at their recorded commits. By default it takes all. */
export async function updateSubmodules(git: Git, terms: Update, links?: readonly Gitlink[]): Promise<void> {
  if (!hasSubmodules(git)) return;
  const names = await namesByPath(git);
  for (const link of links ?? await gitlinks(git)) {
    const name = names.get(link.path);
    if (name === undefined) continue;
    await updateSubmodule(git, name, link, terms);
    const sources = terms.sources.map((source) => `${source}/${link.path}`);
    await updateSubmodules(gitAt(`${git.cwd}/${link.path}`, git.env), { ...terms, sources });
  }
}

/** The submodules that a merge has moved on from commit `before`, and whose checkouts are still where it had them. */
export async function outrunSubmodules(git: Git, before: string): Promise<Gitlink[]> {
  if (!hasSubmodules(git)) return [];
  const earlier = await commitsByPath(git, before);
  const links = await gitlinks(git);
  const outrun: Gitlink[] = [];
  for (const link of links) {
    const isInConflict = links.some((other) => other !== link && other.path === link.path);
    if (isInConflict || earlier.get(link.path) === link.commit) continue;
    const inner = gitAt(`${git.cwd}/${link.path}`, git.env);
    const head = exists(`${inner.cwd}/.git`) ? await inner.ask(["rev-parse", "HEAD"]) : undefined;
    if (head === undefined || head === earlier.get(link.path)) outrun.push(link);
  }
  return outrun;
}
