import { Refusal } from "./refusal.ts";
import { findLane, laneOf, ROLES } from "./roster.ts";
import { numberedId, type State } from "./state.ts";
import { type Task, TASKS } from "./task.ts";
import { collapse, cut, sample } from "./text.ts";

const CANDIDATES = 9;

function byId(state: State, handle: string, role: string | undefined): Task[] | undefined {
  const [, named, number] = /^(?:([^:\s]+):)?T-(\d+)$/i.exec(handle) ?? [];
  if (!number) return undefined;
  const queue = named ? findLane(state, named) ?? named : role;
  const roles = queue ? [queue] : state.list(ROLES).map(({ name }) => name);
  const id = numberedId("T", number);
  return roles.flatMap((name) => state.get(TASKS, `${name}:${id}`) ?? []);
}

/** The tasks that a ref, id, key or whole title names. `role` narrows ids and titles to one queue. */
export function tasksNamed(state: State, handle: string, role?: string): Task[] {
  const text = collapse(handle);
  const found = byId(state, text, role) ?? state.list(TASKS, { key: text });
  return found.length > 0 ? found : state.list(TASKS, { role, title: text, limit: CANDIDATES });
}

/** The one match of a handle, or a refusal that lists the candidates. */
export function onlyTask(matches: Task[], handle: string, role?: string): Task {
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) {
    const message = `there is no task "${cut(handle, 80)}"${role ? ` in the ${role} queue` : ""}`;
    throw new Refusal("unknown-task", message, "List the tasks with: teamwork task list --all");
  }
  const candidates = sample(matches.map((task) => `${task.ref} (${cut(task.title, 40)})`));
  throw new Refusal("ambiguous-task", `"${handle}" matches several tasks: ${candidates}`, "Name one by its full ref.");
}

/** The task that a ref, id, key, title or part of a title names. `agent` is the role or agent whose queue it is in. */
export function resolveTask(state: State, handle: string, agent?: string): Task {
  const role = agent === undefined ? undefined : laneOf(state, agent);
  const named = tasksNamed(state, handle, role);
  const part = collapse(handle);
  const searches = named.length === 0 && part !== "" && !/^(\S+:)?T-\d+$/i.test(part);
  return onlyTask(searches ? state.list(TASKS, { role, titleContains: part, limit: CANDIDATES }) : named, handle, role);
}

/** The task with this ref, which may have been removed while git or a check ran. */
export function requireTask(state: State, ref: string): Task {
  const task = state.get(TASKS, ref);
  if (task) return task;
  throw new Refusal("unknown-task", `there is no task ${ref}`, "List the tasks with: teamwork task list --all");
}
