import { refuseCycles } from "../../engine/cycles.ts";
import { Refusal } from "../../engine/refusal.ts";
import type { State } from "../../engine/state.ts";
import type { Dependency, Task } from "../../engine/task.ts";
import { roleNamed } from "./roster.ts";
import { paddedId } from "./source.ts";

function hasCycle(tasks: Map<string, Task>, starts: Iterable<string>): boolean {
  try {
    refuseCycles(starts, (ref) => tasks.get(ref)!.deps.map((dep) => dep.task));
    return false;
  } catch (error) {
    if (error instanceof Refusal) return true;
    throw error;
  }
}

/** The Python tool would never have released such a task, so it waits for a person here too. */
function block(task: Task, reason: string): void {
  if (task.status !== "todo") return;
  task.status = "blocked";
  task.feedback = reason;
}

function breakCycles(tasks: Map<string, Task>): void {
  // Dependencies on earlier tasks can form no cycle among themselves, so only the others need trying.
  const earlier = new Set<string>();
  const doubtful: [Task, Dependency][] = [];
  for (const task of tasks.values()) {
    for (const dep of task.deps.splice(0)) earlier.has(dep.task) ? task.deps.push(dep) : doubtful.push([task, dep]);
    earlier.add(task.ref);
  }
  for (const [task, dep] of doubtful) {
    task.deps.push(dep);
    if (!hasCycle(tasks, [task.ref])) continue;
    task.deps.pop();
    block(task, `its dependency on ${dep.task} closed a cycle`);
  }
}

/** Fills in each task's dependencies from how they were typed. Those that are unknown or circular block it instead. */
export function linkTasks(state: State, typed: Map<Task, string>): void {
  const tasks = new Map([...typed.keys()].map((task) => [task.ref, task]));
  const byTitle = new Map([...typed.keys()].map((task) => [`${task.role}:${task.title.toLowerCase()}`, task]));
  for (const [task, text] of typed) {
    const deps = new Map<string, Dependency>();
    for (const item of text.split(/[,\s]+/).filter(Boolean)) {
      const [, queue, handle, until] = /^(?:([^:]*):)?([^@]*)@?(.*)$/.exec(item)!;
      const role = queue ? roleNamed(state, queue) : task.role;
      const target = tasks.get(`${role}:${paddedId(handle.toUpperCase())}`) ??
        byTitle.get(`${role}:${handle.toLowerCase()}`);
      if (target) {
        deps.set(target.ref, { task: target.ref, until: until === "review" || until === "started" ? until : "done" });
      } else block(task, `it depended on ${item}, which does not exist`);
    }
    task.deps = [...deps.values()];
  }
  if (hasCycle(tasks, tasks.keys())) breakCycles(tasks);
}
