import type { Attested, Evidence } from "./evidence.ts";
import { refuseWhileLanding } from "./landing-intent.ts";
import { PULL_REQUESTS, type PullRequestStatus } from "./pull-request.ts";
import { type Change, defined, type Draft, type Entry, type Kind, kind, patch } from "./state.ts";

export const PRIORITIES = ["P0", "P1", "P2", "P3"] as const;
export const STATUSES = ["todo", "doing", "selfcheck", "review", "blocked", "done", "dropped"] as const;
export const CHECKOUTS = ["none", "shared", "worktree"] as const;

export type Priority = (typeof PRIORITIES)[number];
export type Status = (typeof STATUSES)[number];
export type Checkout = (typeof CHECKOUTS)[number];

/** The statuses of a task that is not finished. */
export const OPEN: readonly Status[] = ["todo", "doing", "selfcheck", "review", "blocked"];

/** The statuses of a task that is claimed and on its way. */
export const UNDER_WAY: readonly Status[] = ["doing", "selfcheck", "review"];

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
  /** What each failed review found, oldest first. */
  findings: string[];
  /** The author's final message, which dependants receive. */
  result: string;
  /** Closed without being worked on. It releases its dependants as any `done` task does. */
  skipped: boolean;
  evidence: Attested[];
  branch: string | null;
  base: string | null;
  worktree: string | null;
  /** The commit of each prerequisite that its branch holds. */
  builtOn: { task: string; commit: string }[];
  /** The base's tip when its change was last measured against it. */
  measuredOn: string | null;
  /** What its branch needs before it is submitted again: newer commits merged in, or its history folded into one. */
  repair: "merge" | "squash" | null;
  /** How the submitted commit may weaken protected paths. A verdict has to accept them. */
  flags: string[];
  /** The landed task that this one undoes, and the status that it then gets. */
  reverts: { task: string; status: "todo" | "dropped" } | null;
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
  findings: [],
  result: "",
  skipped: false,
  evidence: [],
  branch: null,
  base: null,
  worktree: null,
  builtOn: [],
  measuredOn: null,
  repair: null,
  flags: [],
  reverts: null,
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

/** Whether the task is approved, and only its landing is left. */
export function awaitsLanding(task: Task): boolean {
  return task.status === "review" && (!task.review || task.verdict?.result === "pass");
}

/** Whether the task is submitted and needs a verdict. */
export function awaitsVerdict(task: Task): boolean {
  return task.status === "review" && !awaitsLanding(task);
}

/** Whether the task is done only once its branch is on the base. */
export function mustLand(task: Task): boolean {
  return task.land && task.branch !== null;
}

/** Whether the task has passed its self-check. With a branch, a pass that names no commit does not count. */
export function isSelfchecked({ selfcheck, branch }: Task): boolean {
  return selfcheck?.result === "pass" && (branch === null || selfcheck.commit !== null);
}

/** The commit that was submitted or approved, if the task has a branch and has come that far. */
export function submittedCommit(task: Task): string | null {
  return [task.verdict, task.selfcheck].find((judgement) => judgement?.result === "pass")?.commit ?? null;
}

/** Whether this agent ever held the task. Work held under a role's bare name counts for all of its agents. */
export function isAuthor(task: Task, { name, role }: { name: string; role: string }): boolean {
  return task.authors.includes(name) || task.authors.includes(role);
}

function pullRequestStatus(task: Task): PullRequestStatus {
  if (task.mergeCommit !== null) return "merged";
  if (task.status === "review") return awaitsLanding(task) ? "approved" : "open";
  return OPEN.includes(task.status) ? "changes-requested" : "closed";
}

function pullRequestFollows(draft: Draft, task: Task): Change[] {
  const status = pullRequestStatus(task);
  if (task.pr === null || draft.get(PULL_REQUESTS, task.pr)?.status === status) return [];
  const { verdict, mergeCommit } = task;
  const fields = { status, reviewer: verdict?.by ?? null, mergeCommit, waiting: null, updated: draft.now };
  return [patch(PULL_REQUESTS, task.pr, fields)];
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
  if (task.status === "review" && fields.status) refuseWhileLanding(draft, task.ref);
  const next = { ...task, ...changed };
  const changes = [patch(TASKS, task.ref, changed), ...pullRequestFollows(draft, next), ...others];
  draft.record({ ...entry, target: task.ref, role: task.role }, ...changes);
  return next;
}

export const SUMMARY_FIELDS = ["ref", "id", "role", "key", "title", "priority", "status", "claimedBy"] as const;

/** What lists show of a task. */
export type TaskSummary = Pick<Task, (typeof SUMMARY_FIELDS)[number]>;

/** Reduces a task to what lists show. */
export function summarise({ ref, id, role, key, title, priority, status, claimedBy }: Task): TaskSummary {
  return { ref, id, role, key, title, priority, status, claimedBy };
}
