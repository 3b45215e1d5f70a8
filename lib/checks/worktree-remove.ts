import { basename, dirname } from "pathe";
import { slug } from "../engine/names.ts";
import { policyOf } from "../engine/policy.ts";
import { messageOf } from "../engine/refusal.ts";
import { gitAt } from "../git/configured.ts";
import { isAncestor } from "../git/revisions.ts";
import { rescueLeftCommits } from "../git/submodule-commits.ts";
import { isOnRef, rescue, unsavedWork } from "../git/worktree-rescue.ts";
import type { Worktree } from "../git/worktree.ts";
import { isBelow } from "../platform/file-tree.ts";
import { exists } from "../platform/files.ts";
import { workspaceFolder } from "../store/layout.ts";
import type { Team } from "../store/team.ts";
import { isScratch, type Pool, poolOf, readNote, tryHold, withRegistry } from "./pool-layout.ts";
import { providedIn } from "./provisions.ts";
import { isOurs, mendedWorktrees } from "./worktree-mend.ts";

/** What counts as work, besides edits and untracked files. */
export interface WorkTerms {
  /** Ignored files that `copy` and `setup` did not make. */
  ignored?: boolean;
  /** Commits that the base lacks, or only those that no branch reaches. */
  commits?: "unlanded" | "unreachable";
}

/** Describes the work that a worktree holds, if it holds any. */
export async function workIn(pool: Pool, path: string, terms: WorkTerms): Promise<string | undefined> {
  const { team } = pool;
  const git = gitAt(path, team.host.env);
  const search = { project: team.project, isProvided: providedIn(path), ignored: terms.ignored ?? false };
  const files = await unsavedWork(git, search);
  if (files || !terms.commits) return files;
  if (!await isOnRef(git, "HEAD")) return "commits that no branch has";
  if (terms.commits === "unreachable") return undefined;
  const { base } = await team.read(policyOf);
  const isLanded = await isAncestor(git, "HEAD", `refs/heads/${base}`);
  return isLanded ? undefined : `commits that have not landed on ${base}`;
}

/** A worktree that the engine made. */
export interface OwnWorktree extends Worktree {
  /** The team whose work it was made for; `null` for an idle one, and one for checks and reviews. */
  team: string | null;
}

/** The project's worktrees that the engine made, for all its teams. */
export async function ownWorktrees(team: Team): Promise<OwnWorktree[]> {
  const pool = await poolOf(team);
  const teams = `${workspaceFolder(team.project)}/Teams`;
  return (await mendedWorktrees(pool)).filter(({ path }) => isOurs(pool, path)).map((worktree) => {
    const { path } = worktree;
    const tenancy = readNote(path, "tenancy");
    const folder = isBelow(teams, path) ? path.slice(teams.length + 1).split("/")[0] : null;
    return { ...worktree, team: tenancy && "team" in tenancy ? tenancy.team : folder };
  });
}

/** How a worktree is removed. */
export interface RemovalTerms extends WorkTerms {
  /** Removes one that holds work, once that is saved under `refs/teamwork/rescue/`. */
  force?: boolean;
  dryRun?: boolean;
}

/** What became of a worktree. */
export interface Removal {
  /** Why it is still there. */
  kept: string | null;
  /** The refs that hold its work. */
  rescued: string[];
}

async function workAtStake(
  pool: Pool,
  { path, head, branch }: Worktree,
  terms: WorkTerms,
): Promise<string | undefined> {
  const tenancy = readNote(path, "tenancy");
  if (isScratch(pool, path) || (tenancy?.status === "preparing" && !branch)) return undefined;
  const isIdle = tenancy?.status === "free" && tenancy.head === head && !branch;
  return await workIn(pool, path, isIdle ? {} : { commits: "unlanded", ...terms });
}

/**
 * Removes one of {@link ownWorktrees}, unless it is in use, is locked, or holds edits, untracked files or unlanded
 * commits. Its branch stays. A failure is not thrown: it is the reason why the worktree is kept.
 */
export async function removeWorktree(team: Team, path: string, terms: RemovalTerms = {}): Promise<Removal> {
  const pool = await poolOf(team);
  const worktree = (await mendedWorktrees(pool)).find((candidate) => candidate.path === path);
  const rescued: string[] = [];
  if (!worktree || !isOurs(pool, path)) return { kept: "it is not a worktree that Teamwork made", rescued };
  if (worktree.locked) return { kept: "it is locked with git worktree lock", rescued };
  // It may lie in another pool: the one from before a move, or of another state folder.
  const folder = exists(`${dirname(path)}/locks/registry`) ? dirname(path) : pool.folder;
  using held = tryHold({ ...pool, folder }, basename(path));
  if (!held) return { kept: "it is in use", rescued };
  try {
    const work = await workAtStake(pool, worktree, terms);
    if (work && !terms.force) return { kept: work, rescued };
    if (terms.dryRun) return { kept: null, rescued };
    if (work) {
      const ref = `refs/teamwork/rescue/${slug(worktree.branch ?? basename(path))}-${team.host.now().getTime()}`;
      rescued.push(...await rescue(gitAt(path, team.host.env), ref, providedIn(path)));
    }
    if (!isScratch(pool, path)) rescued.push(...await rescueLeftCommits(gitAt(path, team.host.env), team.project));
    // Git refuses a worktree with submodules or copied files unless forced. Both have been looked at above.
    await withRegistry(
      pool,
      () => gitAt(team.project, team.host.env).run(["worktree", "remove", "--force", "--", path]),
    );
    return { kept: null, rescued };
  } catch (error) {
    return { kept: `it could not be reclaimed: ${messageOf(error)}`, rescued };
  }
}
