import type { Change, Draft } from "./state.ts";
import { changeTask, type Task } from "./task.ts";

/** How many attempts a task has before it is blocked. */
export const MAX_ATTEMPTS = 3;

/** Why a task goes back to its author. */
export interface Setback {
  /** The ledger action, such as `review.fail`. */
  action: string;
  /** What the author needs to know to fix it. */
  reason: string;
  /** False where nobody is at fault, as in a merge conflict. */
  costsAttempt: boolean;
  /** Other fields to set, such as the failed judgement. */
  fields?: Partial<Task>;
}

/** Returns a task to its author, or blocks it once its attempts are spent. Earlier passes no longer count. */
export function sendBack(draft: Draft, task: Task, setback: Setback, ...others: Change[]): Task {
  const attempts = task.attempts + (setback.costsAttempt ? 1 : 0);
  return changeTask(draft, task, { action: setback.action, detail: setback.reason }, {
    status: attempts >= MAX_ATTEMPTS ? "blocked" : "doing",
    attempts,
    feedback: setback.reason,
    selfcheck: null,
    verdict: null,
    reviewClaim: null,
    ...setback.fields,
  }, ...others);
}

/** Blocks a task until a person acts on the reason. */
export function blockTask(draft: Draft, task: Task, reason: string): Task {
  return changeTask(draft, task, { action: "task.block", detail: reason }, { status: "blocked", feedback: reason });
}
