import { ARCHIVE, archiveTask } from "./archive.ts";
import { INTENT_ID, LANDING_INTENT, type LandingIntent } from "./landing-intent.ts";
import { isBehind, prerequisitesOf } from "./prerequisites.ts";
import { PULL_REQUESTS } from "./pull-request.ts";
import { type Draft, patch, put, remove, type State } from "./state.ts";
import { statusFields } from "./task-edit.ts";
import { requireTask } from "./task-handle.ts";
import type { Setback } from "./task-return.ts";
import { awaitsLanding, changeTask, submittedCommit, type Task, TASKS } from "./task.ts";
import { sample } from "./text.ts";

/** Whether the task is still approved as it was when it was read. */
export function isStillApproved(state: State, task: Task): boolean {
  const now = state.get(TASKS, task.ref);
  const terms = (of: Task): string => JSON.stringify([submittedCommit(of), of.base, of.check, of.deps]);
  return now !== undefined && awaitsLanding(now) && terms(now) === terms(task);
}

/** The setback of a task whose branch must take in newer commits. Nobody is at fault. */
export function mustMerge(action: string, reason: string): Setback {
  return { action, reason, costsAttempt: false, fields: { repair: "merge" } };
}

/** The setback of a task whose prerequisites changed after it was built on them. */
export function prerequisitesChanged(refs: readonly string[]): Setback {
  const reason = `It was not built on the final work of ${sample(refs)}. Fit it to that work, and submit it again.`;
  return mustMerge("task.outdated", reason);
}

/** The prerequisites that are not done, and those whose final work is not what the branch was reviewed with. */
export function prerequisiteTrouble(state: State, task: Task): { unfinished: Task[]; changed: string[] } {
  const prerequisites = prerequisitesOf(state, task);
  const removed = task.builtOn.map((entry) => entry.task).filter((ref) => !task.deps.some((dep) => dep.task === ref));
  return {
    unfinished: prerequisites.filter(({ status }) => status !== "done"),
    changed: [...prerequisites.filter((other) => isBehind(task, other)).map(({ ref }) => ref), ...removed],
  };
}

/** Notes on a task's PR why it cannot land yet. The same reason is recorded once. */
export function noteWaiting(draft: Draft, ref: string, reason: string): void {
  const task = draft.get(TASKS, ref);
  if (!task?.pr || !awaitsLanding(task) || draft.get(PULL_REQUESTS, task.pr)!.waiting === reason) return;
  const change = patch(PULL_REQUESTS, task.pr, { waiting: reason, updated: draft.now });
  draft.record({ action: "pr.wait", target: ref, role: task.role, detail: reason }, change);
}

/** Records that the base is about to move. From here on its tasks cannot be changed. */
export function beginLanding(draft: Draft, intent: LandingIntent): void {
  const detail = `${sample(intent.tasks.map(({ task }) => task))} onto ${intent.from.slice(0, 7)}`;
  const entry = { action: "land.begin", target: intent.base, detail, rev: intent.to };
  draft.record(entry, put(LANDING_INTENT, INTENT_ID, intent));
}

/** Records that the base did not move. The tasks stay approved. */
export function abandonLanding(draft: Draft, intent: LandingIntent, reason: string): void {
  const entry = { action: "land.abandon", target: intent.base, detail: reason, rev: intent.to };
  draft.record(entry, remove(LANDING_INTENT, INTENT_ID));
}

function undoReverted(draft: Draft, revert: Task): void {
  const task = revert.reverts && draft.get(TASKS, revert.reverts.task);
  if (task?.status !== "done") return;
  const detail = `Reverted by ${revert.ref} at ${revert.mergeCommit!.slice(0, 7)}. ${revert.body}`.trim();
  changeTask(draft, task, { action: "task.revert", detail, rev: revert.mergeCommit! }, {
    ...statusFields(task, revert.reverts!.status),
    claimedBy: null,
    feedback: detail,
  });
}

/** Records that the base moved: the tasks are done. `keptWorktrees` are the refs of those whose worktree stays. */
export function completeLanding(draft: Draft, intent: LandingIntent, keptWorktrees: readonly string[]): void {
  const filed = intent.carried.map((id) => patch(ARCHIVE, id, { status: "filed" }));
  const entry = { action: "land.done", target: intent.base, rev: intent.to };
  draft.record(entry, remove(LANDING_INTENT, INTENT_ID), ...filed);
  for (const { task: ref, mergeCommit } of intent.tasks) {
    const task = requireTask(draft, ref);
    const detail = `${task.pr} ${task.branch} -> ${intent.base} at ${mergeCommit.slice(0, 7)}`;
    const fields = { status: "done" as const, mergeCommit, worktree: keptWorktrees.includes(ref) ? undefined : null };
    const archived = archiveTask(draft, { ...task, mergeCommit }, intent.archived ? "filed" : "pending");
    undoReverted(draft, changeTask(draft, task, { action: "pr.merge", detail, rev: mergeCommit }, fields, archived));
  }
}
