import type { Attested, Evidence } from "./evidence.ts";
import { type Change, defined, type Draft, type Entry, type Kind, kind, patch } from "./state.ts";

export const PRIORITIES = ["P0", "P1", "P2", "P3"] as const;
export const STATUSES = ["todo", "doing", "selfcheck", "review", "blocked", "done", "dropped"] as const;
export const CHECKOUTS = ["none", "shared", "worktree"] as const;

export type Priority = (typeof PRIORITIES)[number];
export type Status = (typeof STATUSES)[number];
export type Checkout = (typeof CHECKOUTS)[number];

/** The statuses of a task that is not finished. */
export const OPEN: readonly Status[] = ["todo", "doing", "selfcheck", "review", "blocked"];

/** A prerequisite, and how far it must have come. */
export interface Dependency {
  task: string;
  until: "done" | "review" | "started";
}

/** A self-check or a review. It holds only for `commit`, which is `null` for a task without a branch. */
export interface Judgement {
  result: "pass" | "fail";
  by: string;
  commit: string | null;
  note: string;
  evidence: Evidence[];
  at: string;
}

/** A unit of work in one role's queue. Its record id is its `ref`. */
export interface Task {
  /** `role:T-0001`, unique in the team. */
  ref: string;
  id: string;
  role: string;
  /** A plan key, teammate name or stage name, unique in the team. */
  key: string | null;
  title: string;
  body: string;
  priority: Priority;
  status: Status;
  deps: Dependency[];
  tags: string[];
  shared: string;
  area: string;
  bug: boolean;
  /** Where the work happens: on no files, in a checkout that others use too, or on a branch of its own. */
  checkout: Checkout;
  /** The folder of a `shared` checkout; `null` means the project. */
  cwd: string | null;
  /** Whether it needs an independent verdict. */
  review: boolean;
  /** Whether its branch lands on the base. */
  land: boolean;
  check: string | null;
  owns: string[];
  /** Who holds it, or for a `todo` task, who alone may claim it. */
  claimedBy: string | null;
  /** Everyone who ever held it. */
  authors: string[];
  /** How many attempts it has spent. */
  attempts: number;
  /** Why it last came back or is blocked. */
  feedback: string | null;
  /** The author's final message, which dependants receive. */
  result: string;
  /** Closed without being worked on. It releases its dependants as any `done` task does. */
  skipped: boolean;
  evidence: Attested[];
  branch: string | null;
  base: string | null;
  worktree: string | null;
  pr: string | null;
  selfcheck: Judgement | null;
  verdict: Judgement | null;
  reviewClaim: { by: string; at: string } | null;
  mergeCommit: string | null;
  created: string;
  updated: string;
}

/** A new task, less what each must be given. */
export const NEW_TASK: Omit<Task, "ref" | "id" | "role" | "title" | "priority" | "status" | "created" | "updated"> = {
  key: null,
  body: "",
  deps: [],
  tags: [],
  shared: "",
  area: "",
  bug: false,
  checkout: "worktree",
  cwd: null,
  review: true,
  land: true,
  check: null,
  owns: [],
  claimedBy: null,
  authors: [],
  attempts: 0,
  feedback: null,
  result: "",
  skipped: false,
  evidence: [],
  branch: null,
  base: null,
  worktree: null,
  pr: null,
  selfcheck: null,
  verdict: null,
  reviewClaim: null,
  mergeCommit: null,
};

export const TASKS: Kind<Task> = kind<Task>("task", NEW_TASK);

/** Whether a prerequisite in this status (`null`: there is no such task) releases its dependant. */
export function satisfies(until: Dependency["until"], status: string | null): boolean {
  if (status === "done") return true;
  if (status === "review") return until !== "done";
  return until === "started" && (status === "doing" || status === "selfcheck");
}

/** Records a change to a task, with any other changes that belong to it, and returns the task as it now is. */
export function changeTask(
  draft: Draft,
  task: Task,
  entry: Omit<Entry, "target" | "role">,
  fields: Partial<Task>,
  ...others: Change[]
): Task {
  const changed = { ...defined(fields), updated: draft.now };
  draft.record({ ...entry, target: task.ref, role: task.role }, patch(TASKS, task.ref, changed), ...others);
  return { ...task, ...changed };
}

/** What lists show of a task. */
export type TaskSummary = Pick<Task, "ref" | "id" | "role" | "key" | "title" | "priority" | "status" | "claimedBy">;

/** Reduces a task to what lists show. */
export function summarise({ ref, id, role, key, title, priority, status, claimedBy }: Task): TaskSummary {
  return { ref, id, role, key, title, priority, status, claimedBy };
}
