import { resolveActor } from "./actor.ts";
import { Refusal } from "./refusal.ts";
import { enrol, laneOf, roleOf } from "./roster.ts";
import type { Draft, State } from "./state.ts";
import { changeTask, type Task, TASKS } from "./task.ts";

/** The name under which `name` holds tasks of this queue. A new instance of the role joins the roster. */
export function holderFor(draft: Draft, name: string, role: string): string {
  const holder = resolveActor(draft, { agent: name });
  if (holder.role === "user") return holder.name;
  if (laneOf(draft, name) !== role) {
    throw new Refusal("wrong-role", `${name} cannot hold a task of the ${role} queue`, `Name a ${role} instead.`);
  }
  if (roleOf(draft, name) !== role) return holderFor(draft, role, role);
  return holder.isPool ? holder.name : enrol(draft, holder.name).name;
}

/** The ready tasks of a queue that this agent may claim, best first. Those assigned to someone else are left out. */
export function claimableTasks(state: State, role: string, agent: string, limit: number): Task[] {
  for (let fetch = limit;; fetch *= 4) {
    const ready = state.list(TASKS, { role, ready: true, order: "priority", limit: fetch });
    const mine = ready.filter(({ claimedBy }) => claimedBy === null || claimedBy === agent || claimedBy === role);
    if (limit === 0) return mine;
    if (mine.length >= limit || ready.length < fetch) return mine.slice(0, limit);
  }
}

/** The fields that make `holder` the task's holder, and an author of it for good. */
export function heldBy(task: Task, holder: string): Pick<Task, "claimedBy" | "authors"> {
  return { claimedBy: holder, authors: task.authors.includes(holder) ? task.authors : [...task.authors, holder] };
}

/** Gives a task to an agent and marks it `doing`. */
export function claimTask(draft: Draft, task: Task, holder: string): Task {
  const detail = `claimed by ${holder}: ${task.title}`;
  return changeTask(draft, task, { action: "task.claim", detail }, { status: "doing", ...heldBy(task, holder) });
}

/** Claims the best ready tasks of the agent's queue, up to `capacity`. */
export function claimNext(draft: Draft, agent: string, capacity: number): Task[] {
  const role = laneOf(draft, agent);
  const name = draft.actor.launched ? draft.actor.name : agent;
  const tasks = claimableTasks(draft, role, resolveActor(draft, { agent: name }).name, capacity);
  if (tasks.length === 0) return [];
  const holder = holderFor(draft, name, role);
  return tasks.map((task) => claimTask(draft, task, holder));
}

/** Returns a held task to its queue. Its branch and its authors stay. */
export function releaseTask(draft: Draft, task: Task, reason: string): Task {
  if (task.status === "done" || task.status === "dropped") {
    const hint = `Reopen it with: teamwork task set ${task.role} ${task.id} --status todo`;
    throw new Refusal("task-closed", `${task.ref} is ${task.status}`, hint);
  }
  const detail = `reclaimed from ${task.claimedBy ?? "-"}: ${reason}`;
  return changeTask(draft, task, { action: "task.reclaim", detail }, {
    status: "todo",
    claimedBy: null,
    feedback: reason,
    attempts: task.status === "blocked" ? 0 : undefined,
    selfcheck: null,
    verdict: null,
    reviewClaim: null,
  });
}
