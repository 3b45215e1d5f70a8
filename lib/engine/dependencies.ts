import { EXIT, Refusal } from "./refusal.ts";
import type { State } from "./state.ts";
import { onlyTask, tasksNamed } from "./task-handle.ts";
import { type Dependency, satisfies, type Task, TASKS } from "./task.ts";

/** Splits `HANDLE@review` into the handle and how far that task must have come. */
export function splitDependency(text: string): { handle: string; until: Dependency["until"] } {
  const [, handle, until = "done"] = /^(.*?)(?:@([^@]*))?$/s.exec(text.trim())!;
  if (until === "done" || until === "review" || until === "started") return { handle, until };
  const hint = "After @ write review or started, or leave it out to wait until the task is done.";
  throw new Refusal("bad-dependency", `dependency "${text}" has an unknown condition`, hint, EXIT.usage);
}

/** Resolves dependencies as they are typed. A bare id means the given role's queue. */
export function resolveDependencies(state: State, typed: readonly string[], role: string): Dependency[] {
  const deps = new Map<string, Dependency>();
  for (const text of typed) {
    const { handle, until } = splitDependency(text);
    const matches = tasksNamed(state, handle, role);
    if (matches.length === 0) {
      const hint = "Add that task first. One in another queue is written role:T-0001.";
      throw new Refusal("unknown-dependency", `dependency "${handle}" was not found`, hint);
    }
    const { ref } = onlyTask(matches, handle);
    deps.set(ref, { task: ref, until });
  }
  return [...deps.values()];
}

/** A dependency as it is typed. */
export function formatDependency({ task, until }: Dependency): string {
  return until === "done" ? task : `${task}@${until}`;
}

/** The dependencies that still hold a task back. */
export function unmetDependencies(state: State, task: Task): Dependency[] {
  return task.deps.filter((dep) => !satisfies(dep.until, state.get(TASKS, dep.task)?.status ?? null));
}
