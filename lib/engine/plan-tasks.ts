import { refuseCycles, refuseTaskCycles } from "./cycles.ts";
import { splitDependency } from "./dependencies.ts";
import { changedFields, objection, type Planned, plannedFields, reviseTask } from "./plan-revision.ts";
import { attempt, type PlanOptions, type PlanTask, type Problem } from "./plan.ts";
import { Refusal } from "./refusal.ts";
import { laneOf } from "./roster.ts";
import { type Draft, put, type State } from "./state.ts";
import { refuseUnreviewed, validKey } from "./task-add.ts";
import { inDependencyOrder } from "./task-graph.ts";
import { onlyTask, tasksNamed } from "./task-handle.ts";
import { type Dependency, type Task, TASKS } from "./task.ts";
import { teamRecord } from "./team.ts";

/** A plan's task on its way into the team. */
interface Step {
  entry: PlanTask;
  index: number;
  role: string | undefined;
  existing: Task | undefined;
  /** Its ref, once it has one. */
  ref: string | undefined;
  /** Its prerequisites: other steps, or the refs of tasks outside the plan. */
  after: { on: Step | string; until: Dependency["until"] }[];
}

/** The refs of a plan's tasks, by what became of them. */
export interface TaskChanges {
  added: string[];
  updated: string[];
  unchanged: string[];
}

function stepsByKey(draft: Draft, entries: readonly PlanTask[], problems: Problem[]): Map<string, Step> {
  const steps = new Map<string, Step>();
  const lanes = new Map<string, string | undefined>();
  const hasTasks = draft.count(TASKS) > 0;
  entries.forEach((entry, index) => {
    const note = (field: string, message: string): number => problems.push({ path: ["tasks", index, field], message });
    if (entry.role !== "" && !lanes.has(entry.role)) {
      lanes.set(entry.role, attempt(problems, ["tasks", index, "role"], () => laneOf(draft, entry.role)));
    }
    const role = lanes.get(entry.role);
    if (entry.checkout === "worktree" && !teamRecord(draft).git) note("checkout", "a worktree needs a git repository");
    if (entry.key === "") return;
    attempt(problems, ["tasks", index, "key"], () => validKey(entry.key));
    if (steps.has(entry.key)) return note("key", `the key "${entry.key}" is used twice`);
    const [existing] = hasTasks ? draft.list(TASKS, { key: entry.key }) : [];
    if (!existing) attempt(problems, ["tasks", index, "review"], () => refuseUnreviewed(draft, entry));
    if (existing && role && existing.role !== role) {
      note("role", `"${entry.key}" is ${existing.ref}, and cannot move to ${role}. Add a task under a new key.`);
    }
    steps.set(entry.key, { entry, index, role, existing, ref: existing?.ref, after: [] });
  });
  return steps;
}

function outsideTask(state: State, handle: string, role: string | undefined): string {
  const matches = tasksNamed(state, handle, role);
  if (matches.length > 0) return onlyTask(matches, handle).ref;
  const hint = "Give the exact key of a task in this plan or in the team.";
  throw new Refusal("unknown-dependency", `dependency "${handle}" was not found`, hint);
}

function link(state: State, step: Step, steps: ReadonlyMap<string, Step>, problems: Problem[]): void {
  step.entry.after?.forEach((typed, position) =>
    attempt(problems, ["tasks", step.index, "after", position], () => {
      const { handle, until } = splitDependency(typed);
      const on = steps.get(handle) ?? outsideTask(state, handle, step.role);
      step.after.push({ on, until });
    })
  );
}

function keysBefore(step: Step): string[] {
  return step.after.flatMap(({ on }) => typeof on === "string" ? [] : on.entry.key);
}

/** Notes a cycle among the steps that could not be ordered, at a task that is part of it. */
function noteCycle(steps: ReadonlyMap<string, Step>, ordered: readonly Step[], problems: Problem[]): void {
  const placed = new Set(ordered.map(({ entry }) => entry.key));
  const stuckBefore = (key: string): string[] => keysBefore(steps.get(key)!).filter((other) => !placed.has(other));
  let key = steps.keys().find((key) => !placed.has(key))!;
  for (const seen = new Set<string>(); !seen.has(key); key = stuckBefore(key)[0]) seen.add(key);
  const path = ["tasks", steps.get(key)!.index, "after"];
  attempt(problems, path, () => refuseCycles([key], (node) => stuckBefore(node).slice(0, 1)));
}

function dependenciesOf(step: Step): Dependency[] {
  const deps = step.after.map(({ on, until }) => ({
    task: typeof on === "string" ? on : on.ref ?? on.entry.key,
    until,
  }));
  return deps.length < 2 ? deps : [...new Map(deps.map((dep) => [dep.task, dep])).values()];
}

function noteObjections(draft: Draft, step: Step, hasGit: boolean, options: PlanOptions, problems: Problem[]): void {
  if (!step.existing || step.entry.title === "") return;
  const planned = plannedFields(step.entry, dependenciesOf(step), hasGit);
  for (const field of changedFields(step.existing, planned)) {
    const message = objection(draft.actor, step.existing, planned, field, options);
    if (message) problems.push({ path: ["tasks", step.index, field === "deps" ? "after" : field], message });
  }
}

/** Records a new task. `addTask` would look up its role, key and dependencies again, which doubles a large plan's time. */
function enqueue(draft: Draft, role: string, key: string, planned: Planned): string {
  const ref = draft.nextId(TASKS, `${role}:T`);
  const id = ref.slice(role.length + 1);
  const task = { ref, id, role, key, status: "todo", created: draft.now, updated: draft.now, ...planned } as Task;
  draft.record(
    { action: "task.add", target: ref, role, detail: `[${task.priority}] ${task.title}` },
    put(TASKS, ref, task),
  );
  return ref;
}

/** Adds and updates a plan's tasks, given in any order. If there are any problems, it only adds its own to them. */
export function planTasks(
  draft: Draft,
  entries: readonly PlanTask[],
  options: PlanOptions,
  problems: Problem[],
): TaskChanges {
  const hasGit = teamRecord(draft).git;
  const steps = stepsByKey(draft, entries, problems);
  for (const step of steps.values()) {
    link(draft, step, steps, problems);
    noteObjections(draft, step, hasGit, options, problems);
  }
  const ordered = inDependencyOrder(steps, keysBefore);
  if (ordered.length < steps.size) noteCycle(steps, ordered, problems);
  const changes: TaskChanges = { added: [], updated: [], unchanged: [] };
  if (problems.length > 0) return changes;

  for (const step of ordered) {
    const { entry, existing } = step;
    const planned = plannedFields(entry, dependenciesOf(step), hasGit);
    if (existing) {
      const fields = changedFields(existing, planned);
      if (fields.length > 0) reviseTask(draft, existing, planned, fields, options);
      changes[fields.length > 0 ? "updated" : "unchanged"].push(existing.ref);
    } else {
      step.ref = enqueue(draft, step.role!, entry.key, planned);
      changes.added.push(step.ref);
    }
  }
  // Only a task that was there before can close a cycle through tasks outside the plan.
  attempt(problems, ["tasks"], () => refuseTaskCycles(draft, changes.updated));
  return changes;
}
