import { Refusal } from "../engine/refusal.ts";
import { exists } from "../platform/files.ts";
import { gitAt } from "./configured.ts";
import type { Git } from "./git.ts";
import { findCommit } from "./revisions.ts";
import {
  BARE_FETCH,
  type Gitlink,
  gitlinks,
  hasCommit,
  hasSubmodules,
  RECEIVED,
  submodulePaths,
} from "./worktree-submodules.ts";

/** The commits that these revisions reach and that neither the remote nor the user's copy, at `own`, has. */
export async function unsharedCommits(submodule: Git, own: string, revisions: readonly string[]): Promise<string[]> {
  const beyond = async (tips: readonly string[]): Promise<string[]> => {
    const args = ["rev-list", "--ignore-missing", "--stdin", ...revisions, "--not", "--remotes", `--glob=${RECEIVED}`];
    return (await submodule.run(args, { stdin: tips.map((tip) => `^${tip}\n`).join("") })).split("\n").filter(Boolean);
  };
  let commits = await beyond([]);
  if (commits.length > 0 && exists(`${own}/.git`)) {
    const stdin = `${commits.join("\n")}\n`;
    const known = await gitAt(own, submodule.env).run(["cat-file", "--batch-check"], { stdin });
    commits = known.match(/^\w+(?= missing$)/gm) ?? [];
  }
  if (commits.length === 0) return [];
  // No remote-tracking branch shows a tag, or what was fetched or pushed by address.
  const { stdout } = await submodule.attempt(["ls-remote", "origin"], { detached: true });
  const unpushed = new Set(await beyond(stdout.match(/^\w+/gm) ?? []));
  return commits.filter((commit) => unpushed.has(commit));
}

/** The submodule commits that `commit` records, nested ones too, and that exist only in this checkout. */
export async function unsharedLinks(git: Git, project: string, commit: string, base?: string): Promise<Gitlink[]> {
  if (!hasSubmodules(git)) return [];
  const settled = new Set((base ? await gitlinks(git, base) : []).map((link) => link.commit));
  const found: Gitlink[] = [];
  for (const link of await gitlinks(git, commit)) {
    const [inner, own] = [gitAt(`${git.cwd}/${link.path}`, git.env), `${project}/${link.path}`];
    if (settled.has(link.commit) || !await hasCommit(inner, link.commit)) continue;
    const nested = await unsharedLinks(inner, own, link.commit);
    found.push(...nested.map(({ path, commit }) => ({ path: `${link.path}/${path}`, commit })));
    if ((await unsharedCommits(inner, own, [link.commit])).includes(link.commit)) found.push(link);
  }
  return found;
}

/** Copies a submodule's commit into the outer repository, where it outlives the worktree. Returns its ref. */
export async function rescueCommit(git: Git, { path, commit }: Gitlink): Promise<string> {
  const ref = `refs/teamwork/rescue/submodule-${commit.slice(0, 12)}`;
  await git.run([...BARE_FETCH, "--", `${git.cwd}/${path}`, `${commit}:${ref}`]);
  // Git can exit 0 and store nothing, as it does for a shallow submodule.
  if (await findCommit(git, ref) === commit) return ref;
  const message = `commit ${commit.slice(0, 12)} of the submodule ${path} cannot be saved outside it`;
  throw new Refusal("git-failed", message, "Push it to the submodule's remote.");
}

/**
 * Saves the commits that were made in a worktree's submodules and that only a reflog still names. Submodules are on
 * no branch, so any `git submodule update` leaves a commit that way. Returns the refs.
 */
export async function rescueLeftCommits(git: Git, project: string): Promise<string[]> {
  const refs: string[] = [];
  for (const path of await submodulePaths(git)) {
    const inner = gitAt(`${git.cwd}/${path}`, git.env);
    const log = await inner.run(["rev-list", "--walk-reflogs", "--grep-reflog=^commit", "HEAD"]);
    const left = log === "" ? [] : await unsharedCommits(inner, `${project}/${path}`, log.split("\n"));
    const tips = left.length > 0 ? (await inner.run(["merge-base", "--independent", ...left])).split("\n") : [];
    for (const commit of tips) refs.push(await rescueCommit(git, { path, commit }));
  }
  return refs;
}
