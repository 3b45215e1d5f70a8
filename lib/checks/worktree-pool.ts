import { basename, dirname } from "pathe";
import { policyOf } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import { gitAt } from "../git/configured.ts";
import { branchTip } from "../git/repository.ts";
import { requireCommit } from "../git/revisions.ts";
import { adminFolder, detach, type Worktree } from "../git/worktree.ts";
import { realPath } from "../platform/file-tree.ts";
import { exists, readText, unlessMissing } from "../platform/files.ts";
import { withLock } from "../platform/lock.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Team } from "../store/team.ts";
import { isScratch, lockFile, type Pool, poolOf, readNote, tryHold, withRegistry, writeNote } from "./pool-layout.ts";
import { isOurs, mendedWorktrees } from "./worktree-mend.ts";
import { followPolicy, type Preparation, prepareWorktree } from "./worktree-prepare.ts";
import { removeWorktree, workIn } from "./worktree-remove.ts";

/** The worktree that a task needs. */
export interface WorktreeRequest {
  branch: string;
  /** Where the branch starts, unless it exists. */
  startPoint: string;
  /** The caller has just made the branch, so no checkout has it and none is rebasing it. */
  isFresh?: boolean;
  /** Where the worktree goes, in place of the pool. If that holds other work, a number is added to it. */
  path?: string;
  signal?: AbortSignal;
}

/** Whether nothing would be lost by preparing this path anew. */
async function isVacant(pool: Pool, worktrees: Worktree[], path: string): Promise<boolean> {
  if (!exists(path)) return true;
  const tenancy = readNote(path, "tenancy");
  if (tenancy?.status !== "free" && tenancy?.status !== "preparing") return false;
  // A project that has moved away from this one's place still owns its worktrees here.
  const named = (candidate: Worktree): boolean => candidate.path === path && !candidate.branch;
  // It may have been released since the list was made.
  const worktree = worktrees.find(named) ?? (await mendedWorktrees(pool)).find(named);
  if (!worktree) return false;
  return tenancy.status === "preparing" || (worktree.head === tenancy.head && !await workIn(pool, path, {}));
}

/** The worktree that has the branch, or had it when it was released with edits. */
async function resume(pool: Pool, worktrees: Worktree[], branch: string, tip?: string): Promise<string | undefined> {
  const current = worktrees.find((worktree) => worktree.branch === branch && !isScratch(pool, worktree.path));
  const path = current?.path ?? worktrees.find(({ path, head, branch: other }) => {
    const tenancy = other === null && head === tip && isOurs(pool, path) ? readNote(path, "tenancy") : undefined;
    return tenancy && "branch" in tenancy && tenancy.branch === branch;
  })?.path;
  if (path && !exists(path)) {
    const hint = "Bring that folder back, or forget it with: git worktree prune";
    throw new Refusal("missing-worktree", `${branch} is checked out in ${path}, which is gone`, hint);
  }
  if (!path || !isOurs(pool, path)) return path;
  if (!current) await gitAt(path, pool.team.host.env).run(["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
  writeNote(path, "tenancy", { status: "held", team: pool.team.name, branch });
  return path;
}

async function moveIn(preparation: Preparation, { branch, isFresh }: WorktreeRequest, isNew: boolean): Promise<void> {
  const { pool, path, commit } = preparation;
  const git = gitAt(path, pool.team.host.env);
  if (adminFolder(path)) writeNote(path, "tenancy", { status: "preparing" });
  await prepareWorktree(preparation);
  await withRegistry(pool, async () => {
    // Recording an upstream would compete for the lock on the user's configuration.
    if (isNew) await git.run(["branch", "--no-track", "--", branch, commit]);
    // `switch` looks at every file again, which only a branch that others know of is worth.
    if (isNew || isFresh) await git.run(["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
    else await git.run(["switch", "--quiet", "--no-guess", "--", branch]);
  });
  writeNote(path, "tenancy", { status: "held", team: pool.team.name, branch });
}

function realLocation(path: string): string {
  Deno.mkdirSync(dirname(path), { recursive: true });
  return `${realPath(dirname(path))}/${basename(path)}`;
}

/**
 * A worktree with the branch checked out, and the policy's `copy` and `setup` applied. One that already has the
 * branch keeps its work. If `setup` fails, that is a `setup-failed` refusal and no branch is made.
 */
export async function acquireWorktree(team: Team, request: WorktreeRequest): Promise<string> {
  const { branch, startPoint, signal } = request;
  const pool = await poolOf(team);
  const git = gitAt(team.project, team.host.env);
  // A fixed number of locks, since they are never deleted.
  const branchLock = lockFile(pool, `branch-${(await sha256(branch)).slice(0, 3)}`);
  return withLock(branchLock, async () => {
    const [tip, worktrees, policy] = await Promise.all([
      branchTip(git, branch),
      mendedWorktrees(pool),
      team.read(policyOf),
    ]);
    const resumed = await resume(pool, worktrees, branch, tip);
    if (resumed) {
      await followPolicy({ pool, path: resumed, policy, signal });
      return resumed;
    }
    const commit = tip ?? await requireCommit(git, startPoint);
    const wanted = request.path && realLocation(request.path);
    for (let number = 1;; number++) {
      const path = !wanted ? `${pool.folder}/work-${number}` : number === 1 ? wanted : `${wanted}-${number}`;
      using held = tryHold(pool, basename(path));
      if (!held || !await isVacant(pool, worktrees, path)) continue;
      await moveIn({ pool, path, commit, policy, signal }, request, !tip);
      return path;
    }
  }, Infinity);
}

/**
 * Frees a worktree's branch. A pooled worktree is then reused, and one inside the project is removed. One that holds
 * work is `kept`, with the reason, and is handed out again for that branch only.
 */
export async function releaseWorktree(team: Team, typed: string): Promise<{ kept: string | null }> {
  const pool = await poolOf(team);
  const worktrees = await mendedWorktrees(pool);
  const path = unlessMissing(() => realPath(typed));
  const worktree = worktrees.find((candidate) => candidate.path === path);
  if (!path || !worktree) return { kept: null };
  if (!isOurs(pool, path)) return { kept: "it is the user's own checkout" };
  if (readNote(path, "tenancy")?.status === "free" && !worktree.branch) return { kept: null };
  const isPooled = dirname(path) === pool.folder;
  const [work] = await Promise.all([
    workIn(pool, path, { ignored: !isPooled, commits: worktree.branch ? undefined : "unreachable" }),
    detach(gitAt(path, team.host.env)),
  ]);
  if (!work && !isPooled) return { kept: (await removeWorktree(team, path, { commits: "unreachable" })).kept };
  if (!work) writeNote(path, "tenancy", { status: "free", head: worktree.head });
  else if (worktree.branch) writeNote(path, "tenancy", { status: "kept", team: team.name, branch: worktree.branch });
  return { kept: work ?? null };
}

/** Runs `action` in a clean, detached checkout of a commit. Whatever it leaves there is discarded. */
export async function withCheckout<T>(
  team: Team,
  commit: string,
  action: (path: string) => T | Promise<T>,
  { signal }: { signal?: AbortSignal } = {},
): Promise<T> {
  const [pool, policy] = await Promise.all([poolOf(team), team.read(policyOf)]);
  for (let number = 1;; number++) {
    using held = tryHold(pool, `check-${number}`);
    if (!held) continue;
    const path = `${pool.folder}/check-${number}`;
    await prepareWorktree({ pool, path, commit, policy, signal });
    try {
      return await action(path);
    } finally {
      // A branch left checked out here could be neither worked on nor deleted.
      const folder = adminFolder(path);
      if (folder && readText(`${folder}/HEAD`)?.startsWith("ref:")) {
        await gitAt(path, team.host.env).attempt(["update-ref", "--no-deref", "HEAD", commit]);
      }
    }
  }
}
