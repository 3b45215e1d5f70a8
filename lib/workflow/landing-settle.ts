import { releaseWorktree } from "../checks/worktree-pool.ts";
import { type Identity, SYSTEM } from "../engine/actor.ts";
import { INTENT_ID, type Landed, LANDING_INTENT, type LandingIntent } from "../engine/landing-intent.ts";
import { messageOf, Refusal } from "../engine/refusal.ts";
import { requireTask } from "../engine/task-handle.ts";
import { abandonLanding, completeLanding, noteWaiting } from "../engine/task-land.ts";
import type { Task } from "../engine/task.ts";
import { sample } from "../engine/text.ts";
import { type Branch, readBranches } from "../git/branches.ts";
import { type Reconcile, switchBranch } from "../git/checkout.ts";
import { moveBase, type Moved } from "../git/move-base.ts";
import { changedPaths } from "../git/revisions.ts";
import { tryLock } from "../platform/lock.ts";
import type { Team } from "../store/team.ts";
import { landingLock, markLanding } from "./landing-marker.ts";
import { reconciler, writeAndFile } from "./records.ts";
import { resumeAfterRedBase } from "./red-base.ts";
import { gitOf } from "./team-git.ts";

/** How a landing ended, with a line for each branch or worktree that had to stay. */
export type Settled = Moved & { notes: string[] };

/** Takes a landed branch out of its checkout. Returns why that checkout is left as it is, if it is. */
async function vacate(team: Team, folder: string, base: string, reconcile: Reconcile): Promise<string | null> {
  if (folder !== team.project) return (await releaseWorktree(team, folder)).kept;
  const { code, stderr } = await switchBranch(gitOf(team), base, reconcile);
  return code === 0 ? null : stderr.trim();
}

/** Frees a landed branch's checkout and deletes it. Nothing that has not landed is lost. */
async function retire(
  team: Team,
  { commit, keepBranch }: Landed,
  { name, tip, checkout }: Branch,
  vacated: (folder: string) => Promise<string | null>,
): Promise<{ keptWorktree: boolean; notes: string[] }> {
  if (tip !== commit) return { keptWorktree: true, notes: [`${name} is kept: it has commits that did not land`] };
  const kept = checkout && await vacated(checkout).catch(messageOf);
  const notes = kept ? [`${checkout} is kept: ${kept}`] : [];
  const deleted = keepBranch ? undefined : await gitOf(team).attempt(["branch", "--quiet", "-D", name]);
  if (deleted && deleted.code !== 0) notes.push(`${name} is kept: ${deleted.stderr.trim()}`);
  return { keptWorktree: !!kept, notes };
}

async function finish(team: Team, who: Identity, intent: LandingIntent, reconcile: Reconcile): Promise<string[]> {
  const tasks: Task[] = await team.read((state) => intent.tasks.map(({ task }) => requireTask(state, task)));
  const branches = await readBranches(gitOf(team), tasks.map(({ branch }) => branch!));
  const notes: string[] = [];
  const keptWorktrees: string[] = [];
  for (const [index, landed] of intent.tasks.entries()) {
    const branch = branches.get(tasks[index].branch!);
    const retired = branch && await retire(team, landed, branch, (at) => vacate(team, at, intent.base, reconcile));
    notes.push(...retired?.notes ?? []);
    if (retired?.keptWorktree) keptWorktrees.push(landed.task);
  }
  await writeAndFile(team, who, (draft) => {
    completeLanding(draft, intent, keptWorktrees);
    resumeAfterRedBase(draft, intent.base);
  }, { evenWithDocs: !intent.archived });
  return notes;
}

async function lockedReason(team: Team, { from, to }: LandingIntent, reason: string): Promise<string> {
  const files = await changedPaths(gitOf(team), from, to);
  return `${reason}\nIf a git process was killed, these files may be half-written: ${sample(files, 20)}\n` +
    "The next command finishes this landing once the lock is gone.";
}

/**
 * Moves the base as the intent says and records how that ended. Each step is safe to repeat. The intent stays only
 * while git holds a lock, as its owner may yet move the base. The caller holds the landing lock.
 */
export async function settleLanding(
  team: Team,
  who: Identity,
  intent: LandingIntent,
  { disposable, isFirst }: { disposable?: readonly string[]; isFirst: boolean },
): Promise<Settled> {
  const reconcile = reconciler(team, disposable);
  const moved = await moveBase(gitOf(team), intent, reconcile, isFirst);
  const notes = moved.outcome === "moved" ? await finish(team, who, intent, reconcile) : [];
  if (moved.outcome === "locked") moved.reason = await lockedReason(team, intent, moved.reason);
  if (moved.outcome !== "moved") {
    await team.write(who, (draft) => {
      const reason = "reason" in moved ? moved.reason : undefined;
      if (moved.outcome !== "locked") abandonLanding(draft, intent, reason ?? `${intent.base} moved meanwhile`);
      if (reason) intent.tasks.forEach(({ task }) => noteWaiting(draft, task, reason));
    });
  }
  if (moved.outcome !== "locked") markLanding(team, false);
  return { ...moved, notes };
}

/** Settles the landing that an earlier process left, if there is one. The caller holds the landing lock. */
export async function settleLeftover(team: Team): Promise<{ intent: LandingIntent; settled: Settled } | undefined> {
  const intent = await team.read((state) => state.get(LANDING_INTENT, INTENT_ID));
  if (intent) return { intent, settled: await settleLanding(team, SYSTEM, intent, { isFirst: false }) };
  markLanding(team, false);
}

/** Settles a landing whose process died. One that is still running is left alone. */
export async function recoverLanding(team: Team): Promise<void> {
  using lock = tryLock(landingLock(team));
  if (!lock) return;
  try {
    await settleLeftover(team);
  } catch (error) {
    // A damaged ledger or a missing git must not stop the commands that mend them. The next landing reports it.
    if (!(error instanceof Refusal)) throw error;
  }
}
