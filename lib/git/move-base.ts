import { exists } from "../platform/files.ts";
import { isAncestor, readBranches } from "./branches.ts";
import { moveCheckout, type Replaceable } from "./checkout.ts";
import type { Git, GitResult } from "./git.ts";
import { configured } from "./worktree.ts";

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
function fastForward(checkout: Git, { base, to }: Move, replaceable: Replaceable): Promise<GitResult> {
  const args = [...NO_UPKEEP, "merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", to];
  return moveCheckout(configured(checkout, { [`branch.${base}.mergeoptions`]: "" }), to, args, replaceable);
}

/** Unlike `update-ref`, this refuses a branch that is being rebased or bisected, or was checked out just now. */
function fetchInto(git: Git, { base, to }: Move): Promise<GitResult> {
  const options = ["--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules"];
  const args = [...NO_UPKEEP, "-c", "protocol.version=2", "fetch", ...options, ".", `${to}:refs/heads/${base}`];
  return git.attempt(args, { detached: true });
}

/** Git updates the files before the branch. If only the branch refused, this takes the files back. */
async function undoFiles(checkout: Git, { from, to }: Move): Promise<void> {
  const landed = new Set(await checkout.paths(["diff-tree", "-r", "-z", "--name-only", from, to]));
  const differing = await checkout.paths(["diff-index", "--cached", "-z", "--name-only", to]);
  if (differing.some((path) => landed.has(path))) return;
  await checkout.attempt(["read-tree", "-m", "-u", to, from], { detached: true });
}

async function tryMove(git: Git, move: Move, replaceable: Replaceable): Promise<Moved> {
  const { base, from, to } = move;
  const before = (await readBranches(git, [base])).get(base);
  if (before?.tip !== from) return { outcome: before && await isAncestor(git, to, before.tip) ? "moved" : "stale" };
  if (before.checkout && !exists(before.checkout)) {
    return { outcome: "refused", reason: `${base} is checked out in ${before.checkout}, which is missing.` };
  }
  const checkout = before.checkout ? git.at(before.checkout) : undefined;
  const { stderr } = await (checkout ? fastForward(checkout, move, replaceable) : fetchInto(git, move));
  // Exit 0 proves nothing: the user may have switched branches this very moment.
  const after = (await readBranches(git, [base])).get(base);
  if (after && (after.tip === to || await isAncestor(git, to, after.tip))) return { outcome: "moved" };
  if (after?.tip !== from) return { outcome: "stale" };
  if (checkout && after.checkout === before.checkout) await undoFiles(checkout, move);
  const trouble = checkout
    ? `${base} cannot move in ${checkout.cwd}`
    : `${base} cannot move, as in a rebase or bisection`;
  return { outcome: /\.lock\b/.test(stderr) ? "locked" : "refused", reason: `${trouble}:\n${stderr.trim()}` };
}

/** Fast-forwards a branch wherever it is checked out, and keeps every local file. It is safe to repeat. */
export async function moveBase(git: Git, move: Move, replaceable: Replaceable, patient: boolean): Promise<Moved> {
  let moved = await tryMove(git, move, replaceable);
  for (const wait of patient ? LOCK_WAITS_MS : []) {
    if (moved.outcome !== "locked") break;
    await new Promise((resolve) => setTimeout(resolve, wait));
    moved = await tryMove(git, move, replaceable);
  }
  return moved;
}
