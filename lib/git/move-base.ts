import { exists } from "../platform/files.ts";
import { sleep } from "../platform/wait.ts";
import { readBranches } from "./branches.ts";
import { moveCheckout, type Reconcile, restorePaths } from "./checkout.ts";
import { configured } from "./configured.ts";
import type { Git, GitResult } from "./git.ts";
import { changedPaths, isAncestor } from "./revisions.ts";

/** A fast-forward of a branch. */
export interface Move {
  base: string;
  from: string;
  to: string;
}

/** How a move ended. `stale`: the base is no longer at `from`. `locked`: the same move may work later. */
export type Moved = { outcome: "moved" | "stale" } | { outcome: "refused" | "locked"; reason: string };

const LOCK_WAITS_MS = [50, 200, 600];
const NO_UPKEEP = ["-c", "maintenance.auto=false"];

/** Each option turns off a setting or a default under which git would lose the user's files, or not move the base. */
function fastForward(checkout: Git, { base, to }: Move, reconcile: Reconcile): ReturnType<typeof moveCheckout> {
  const args = [...NO_UPKEEP, "merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", to];
  return moveCheckout(configured(checkout, { [`branch.${base}.mergeoptions`]: "" }), to, args, reconcile);
}

/** Fast-forwards a branch. Unlike `update-ref`, it refuses one that is being rebased or bisected, or was checked out just now. */
export function fetchInto(git: Git, { base, to }: Pick<Move, "base" | "to">): Promise<GitResult> {
  const options = ["--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules"];
  const args = [...NO_UPKEEP, "-c", "protocol.version=2", "fetch", ...options, ".", `${to}:refs/heads/${base}`];
  return git.attempt(args, { detached: true });
}

/** The files of the move, if the checkout and its index have all of them as they will be. Otherwise none. */
async function updatedFiles(checkout: Git, { from, to }: Move, except: readonly string[] = []): Promise<string[]> {
  const landed = await changedPaths(checkout, from, to);
  const paths = landed.filter((path) => !except.includes(path));
  const lists = [["diff-index", "--cached", "-z", "--name-only", to], ["diff", "-z", "--name-only"]];
  const differing = new Set((await Promise.all(lists.map((args) => checkout.paths(args)))).flat());
  return paths.some((path) => differing.has(path)) ? [] : paths;
}

async function tryMove(git: Git, move: Move, reconcile: Reconcile, isFirst: boolean): Promise<Moved> {
  const { base, from, to } = move;
  const before = (await readBranches(git, [base])).get(base);
  if (before?.tip !== from) return { outcome: before && await isAncestor(git, to, before.tip) ? "moved" : "stale" };
  if (before.checkout && !exists(before.checkout)) {
    return { outcome: "refused", reason: `${base} is checked out in ${before.checkout}, which is missing.` };
  }
  const checkout = before.checkout ? git.at(before.checkout) : undefined;
  const wasUnderWay = checkout && !isFirst && (await updatedFiles(checkout, move)).length > 0;
  const { stderr, putBack } = checkout
    ? await fastForward(checkout, move, reconcile)
    : { ...await fetchInto(git, move), putBack: [] };
  // Exit 0 proves nothing: the user may have switched branches this very moment.
  const after = (await readBranches(git, [base])).get(base);
  if (after && (after.tip === to || await isAncestor(git, to, after.tip))) return { outcome: "moved" };
  if (after?.tip !== from) return { outcome: "stale" };
  const isLocked = /\.lock\b/.test(stderr);
  // Git updates the files before the branch, so they are taken back, unless an earlier git may still be at work.
  if (checkout && after.checkout === before.checkout && !(wasUnderWay && isLocked)) {
    const paths = await updatedFiles(checkout, move, putBack);
    if (paths.length > 0) await restorePaths(checkout, from, paths, { files: true });
  }
  const trouble = checkout
    ? `${base} cannot move in ${checkout.cwd}`
    : `${base} cannot move, as in a rebase or bisection`;
  return { outcome: isLocked ? "locked" : "refused", reason: `${trouble}:\n${stderr.trim()}` };
}

/** Fast-forwards a branch wherever it is checked out, and keeps every local file. Only the first try waits for locks. */
export async function moveBase(git: Git, move: Move, reconcile: Reconcile, isFirst: boolean): Promise<Moved> {
  let moved = await tryMove(git, move, reconcile, isFirst);
  for (const wait of isFirst ? LOCK_WAITS_MS : []) {
    if (moved.outcome !== "locked") break;
    await sleep(wait);
    moved = await tryMove(git, move, reconcile, isFirst);
  }
  return moved;
}
