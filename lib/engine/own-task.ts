import type { Message } from "./message.ts";
import type { Draft, State } from "./state.ts";
import { statusFields } from "./task-edit.ts";
import { changeTask, type Task, TASKS } from "./task.ts";

/** The task that an agent exists for: it holds it, and the task's key is the agent's name. */
export function ownTask(state: State, agent: string): Task | undefined {
  return state.list(TASKS, { key: agent }).find((task) => task.claimedBy === agent);
}

/** Hands a finished or blocked task back to its holder, so that what it does next is committed and checked. */
export function reopenTask(draft: Draft, task: Task): Task {
  // The user's pass let one commit land. It does not cover the next.
  const land = task.land && (task.review || task.verdict?.by !== "user");
  const entry = { action: "task.reopen", detail: `a follow-up for ${task.claimedBy}` };
  return changeTask(draft, task, entry, { ...statusFields(task, "doing"), land });
}

/** Reopens the agent's own task if it was done before a follow-up about it, sent during its checks, was seen. */
export function reopenForMail(draft: Draft, agent: string, mail: readonly Message[]): Task | undefined {
  const task = ownTask(draft, agent);
  const isDue = task?.status === "done" && mail.some((message) => message.wakes && message.task === task.ref);
  return isDue ? reopenTask(draft, task) : undefined;
}
