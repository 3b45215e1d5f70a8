import type { State } from "./state.ts";
import type { GraphNode } from "./task-drawing.ts";
import { OPEN, type Task, TASKS } from "./task.ts";

/** What the graph needs to know of a task. */
export type GraphTask = Pick<Task, "ref" | "status" | "deps">;

/**
 * The nodes with each after its prerequisites, and otherwise in the order given.
 * Prerequisites that are not among the nodes are ignored. Nodes in or behind a cycle are left out.
 */
export function inDependencyOrder<T>(nodes: ReadonlyMap<string, T>, prerequisites: (node: T) => string[]): T[] {
  const placed = new Map<string, T>();
  const waiting = new Map<string, { name: string; unmet: number }[]>();
  for (const [name, node] of nodes) {
    const unmet = prerequisites(node).filter((other) => nodes.has(other) && !placed.has(other));
    const entry = { name, unmet: unmet.length };
    for (const other of unmet) waiting.get(other)?.push(entry) ?? waiting.set(other, [entry]);
    const released = unmet.length === 0 ? [name] : [];
    for (const next of released) {
      placed.set(next, nodes.get(next)!);
      for (const dependant of waiting.get(next) ?? []) if (--dependant.unmet === 0) released.push(dependant.name);
    }
  }
  return [...placed.values()];
}

interface Chain {
  length: number;
  next: string | null;
}

function chains(tasks: readonly GraphTask[]): Map<string, Chain> {
  const open = new Map(tasks.filter((task) => OPEN.includes(task.status)).map((task) => [task.ref, task]));
  const found = new Map([...open.keys()].map((ref): [string, Chain] => [ref, { length: 1, next: null }]));
  for (const task of inDependencyOrder(open, ({ deps }) => deps.map((dep) => dep.task)).reverse()) {
    const length = found.get(task.ref)!.length + 1;
    for (const dep of task.deps) {
      if (length >= (found.get(dep.task)?.length ?? Infinity)) found.set(dep.task, { length, next: task.ref });
    }
  }
  return found;
}

/** For each open task, by ref: how many open tasks are in the longest chain that starts with it, itself included. */
export function chainLengths(tasks: readonly GraphTask[]): Map<string, number> {
  return new Map([...chains(tasks)].map(([ref, { length }]) => [ref, length]));
}

/** The refs of the longest chain of open tasks, first to last. Among equals, the oldest task starts it. */
export function criticalPath(tasks: readonly GraphTask[]): string[] {
  const found = chains(tasks);
  let next: string | null = null;
  for (const [ref, { length }] of found) if (next === null || length > found.get(next)!.length) next = ref;
  const path: string[] = [];
  for (; next !== null; next = found.get(next)!.next) path.push(next);
  return path;
}

/** Every task that is not finished, oldest first. Its cost grows with the open work, not with history. */
export function openTasks(state: State): Task[] {
  return state.list(TASKS, { status: OPEN });
}

/** A team's tasks, ready to draw. */
export interface TaskGraph {
  tasks: (GraphNode & { role: string })[];
  omitted: number;
  /** As much of the critical path as is among `tasks`. */
  criticalPath: string[];
  criticalPathLength: number;
}

/** So many tasks of a larger team: the critical path first, then the oldest open ones, then the newest closed ones. */
function excerpt(state: State, limit: number): [shown: Task[], path: string[]] {
  const open = state.pick(TASKS, ["ref", "status", "deps"], { status: OPEN });
  const path = criticalPath(open);
  const chosen = new Set(path.slice(0, limit));
  for (const { ref } of open.slice(0, limit)) if (chosen.size < limit) chosen.add(ref);
  const room = limit - chosen.size;
  const closed = room > 0 ? state.list(TASKS, { status: ["done", "dropped"], order: "newest", limit: room }) : [];
  return [
    [...closed.reverse(), ...open.filter(({ ref }) => chosen.has(ref)).map(({ ref }) => state.get(TASKS, ref)!)],
    path,
  ];
}

/** At most `limit` tasks (0: all), oldest first. */
export function taskGraph(state: State, limit: number): TaskGraph {
  const total = state.count(TASKS);
  const all = limit === 0 || total <= limit ? state.list(TASKS) : undefined;
  const [shown, path] = all ? [all, criticalPath(all)] : excerpt(state, limit);
  const refs = new Set(shown.map((task) => task.ref));
  return {
    tasks: shown.map(({ ref, key, role, title, status, deps }) => (
      { ref, key, role, title, status, after: deps.map((dep) => dep.task) }
    )),
    omitted: total - shown.length,
    criticalPath: path.filter((ref) => refs.has(ref)),
    criticalPathLength: path.length,
  };
}
