import type { Actor } from "./actor.ts";
import type { PlanOptions, PlanTask } from "./plan.ts";
import type { Draft } from "./state.ts";
import { sendBack } from "./task-return.ts";
import { changeTask, NEW_TASK, OPEN, type Task } from "./task.ts";
import { collapse } from "./text.ts";

const WORDING = ["title", "body", "priority", "tags", "deps"] as const;
const GATES = ["check", "owns", "review", "bug", "checkout", "land"] as const;

type Field = (typeof WORDING)[number] | (typeof GATES)[number];

/** The fields of a task that its plan decides. */
export type Planned = Pick<Task, Field>;

/** What a plan's entry means in full: a field that it leaves out has its default. */
export function plannedFields(entry: PlanTask, deps: Task["deps"], hasGit: boolean): Planned {
  const checkout = entry.checkout ?? (hasGit ? "worktree" : "shared");
  return {
    title: collapse(entry.title),
    body: entry.body ?? NEW_TASK.body,
    priority: entry.priority ?? "P2",
    tags: entry.tags ?? NEW_TASK.tags,
    deps,
    check: entry.check ?? NEW_TASK.check,
    owns: entry.owns ?? NEW_TASK.owns,
    review: entry.review ?? NEW_TASK.review,
    bug: entry.bug ?? NEW_TASK.bug,
    checkout,
    land: checkout === "worktree" && (entry.land ?? NEW_TASK.land),
  };
}

/** The fields in which a task differs from its plan. */
export function changedFields(task: Task, planned: Planned): Field[] {
  return [...WORDING, ...GATES].filter((field) => JSON.stringify(task[field]) !== JSON.stringify(planned[field]));
}

/** Whether the change of this field lets through work that the task would have turned away. */
function weakens(field: Field, task: Task, planned: Planned): boolean {
  if (field === "check") return task.check !== null;
  if (field === "review" || field === "bug" || field === "land") return task[field];
  if (field === "checkout") return task.checkout !== "none";
  const widens = planned.owns.length === 0 || planned.owns.some((glob) => !task.owns.includes(glob));
  const dropsExclusion = task.owns.some((glob) => glob.startsWith("!") && !planned.owns.includes(glob));
  return field === "owns" && task.owns.length > 0 && (widens || dropsExclusion);
}

/** Why this actor may not loosen the task's gates, if there is a reason. */
function interestedParty(actor: Actor, task: Task, { replan }: PlanOptions): string | undefined {
  if (replan) return "a later plan";
  if (actor.launched) return "a launched agent";
  if (task.authors.includes(actor.name) || actor.role === task.role) return `${actor.name}, who does its work,`;
}

/** Why the task cannot change in this field, if it cannot. */
export function objection(
  actor: Actor,
  task: Task,
  planned: Planned,
  field: Field,
  options: PlanOptions,
): string | undefined {
  const name = field === "deps" ? "dependencies" : field;
  const isGate = (GATES as readonly Field[]).includes(field);
  const party = interestedParty(actor, task, options);
  if (party && weakens(field, task, planned)) {
    return `${party} cannot weaken or remove the ${name} of "${task.key}". Keep it: ${JSON.stringify(task[field])}`;
  }
  if (actor.launched && (field === "title" || field === "body" || field === "deps")) {
    return `a launched agent cannot change the ${name} of "${task.key}". Add a task under a new key.`;
  }
  if (!OPEN.includes(task.status) && (isGate || options.replan)) {
    return `"${task.key}" is ${task.status}, so its ${name} cannot change. Add a task under a new key.`;
  }
  if ((field === "checkout" || field === "land") && (task.authors.length > 0 || task.branch !== null)) {
    return `work on "${task.key}" has started, so its ${name} cannot change. Add a task under a new key.`;
  }
}

/** Brings a task in line with its plan. Work that was judged by the old terms goes back to its author. */
export function reviseTask(draft: Draft, task: Task, planned: Planned, fields: Field[], options: PlanOptions): void {
  const changes = Object.fromEntries(fields.map((field) => [field, planned[field]]));
  const reason = `the plan changed: ${fields.join(", ")}`;
  const changesTerms = fields.some((field) => field !== "priority" && field !== "tags");
  if (changesTerms && (task.status === "review" || task.status === "selfcheck")) {
    sendBack(draft, task, { action: "task.replan", reason, costsAttempt: false, fields: changes });
    return;
  }
  const retries = options.replan && changesTerms && task.status === "blocked";
  const reopened: Partial<Task> = retries ? { status: "todo", attempts: 0 } : {};
  const voided: Partial<Task> = changesTerms && OPEN.includes(task.status) ? { selfcheck: null, verdict: null } : {};
  changeTask(draft, task, { action: "task.replan", detail: reason }, { ...changes, ...reopened, ...voided });
}
