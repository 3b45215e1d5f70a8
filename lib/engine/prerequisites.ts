import type { State } from "./state.ts";
import { submittedCommit, type Task, TASKS } from "./task.ts";

/** The tasks that this one depends on. */
export function prerequisitesOf(state: State, task: Task): Task[] {
  return task.deps.flatMap((dep) => state.get(TASKS, dep.task) ?? []);
}

/** The commits that hold a prerequisite's finished work, best first. None while it is still being written. */
export function finishedCommits(prerequisite: Task): string[] {
  if (prerequisite.status !== "review" && prerequisite.status !== "done") return [];
  return [prerequisite.mergeCommit, submittedCommit(prerequisite)].filter((commit) => commit !== null);
}

/** Whether the task's branch is not known to hold this prerequisite's finished work. */
export function isBehind(task: Task, prerequisite: Task): boolean {
  const finished = finishedCommits(prerequisite);
  const held = task.builtOn.find((entry) => entry.task === prerequisite.ref)?.commit;
  return finished.length > 0 && !finished.some((commit) => commit === held);
}
