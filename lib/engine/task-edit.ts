import { refuseLaunched } from "./actor.ts";
import { refuseTaskCycles } from "./cycles.ts";
import { resolveDependencies } from "./dependencies.ts";
import { refuseWhileLanding } from "./landing-intent.ts";
import { refuseUnlessForced } from "./override.ts";
import { PULL_REQUESTS } from "./pull-request.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { type Draft, patch, remove, type State } from "./state.ts";
import { checksOf, unrunChecks } from "./task-checks.ts";
import { heldBy, holderFor } from "./task-claim.ts";
import { reviewCommand, selfcheckCommand } from "./task-commands.ts";
import {
  changeTask,
  isAuthor,
  isSelfchecked,
  mustLand,
  OPEN,
  type Priority,
  type Status,
  type Task,
  TASKS,
} from "./task.ts";
import { requireLine, sample } from "./text.ts";

/** What `task set` may change. An empty `claimedBy` clears the claim. */
export interface TaskEdit {
  status?: Status;
  priority?: Priority;
  title?: string;
  body?: string;
  deps?: readonly string[];
  check?: string;
  owns?: string[];
  claimedBy?: string;
  evidence?: string;
  force?: string;
}

/** The gates that stand between a task and a status set by hand. */
function closedGates(state: State, task: Task, status: Status, hasEvidence: boolean): Refusal[] {
  if (status !== "review" && status !== "done") return [];
  const { ref } = task;
  const needsSelfcheck = task.review || task.bug || task.branch !== null || checksOf(state, task).length > 0;
  const gates: Refusal[] = [];
  const close = (code: string, message: string, hint: string): void => {
    gates.push(new Refusal(code, message, hint, EXIT.gate));
  };
  if (status === "done" && !hasEvidence) {
    close("no-evidence", `${ref} cannot be done without evidence`, 'Add: --evidence "what shows it"');
  }
  if (needsSelfcheck && (!isSelfchecked(task) || (!mustLand(task) && unrunChecks(state, task).length > 0))) {
    close("no-selfcheck", `${ref} has not passed its self-check`, `Run: ${selfcheckCommand(task)}`);
  }
  if (status === "done" && task.review && task.verdict?.result !== "pass") {
    const hint = `Someone else must run: ${reviewCommand(task)}`;
    close("no-review", `${ref} has not passed review`, hint);
  }
  if (status === "done" && mustLand(task)) {
    close("not-landed", `the branch of ${ref} has not landed`, `Run: teamwork pr merge --pr ${ref}`);
  }
  return gates;
}

/** What a task loses on its way to this status. Only a pause keeps its passes, and landed work starts a new branch. */
export function statusFields(task: Task, status: Status): Partial<Task> {
  const unblocked = task.status === "blocked" || task.status === "done" ? { attempts: 0 } : {};
  const keepsPasses = OPEN.includes(task.status) && ["review", "blocked", "done"].includes(status);
  const voided = keepsPasses ? {} : { selfcheck: null, verdict: null, reviewClaim: null, skipped: false };
  const fresh = task.mergeCommit ? { mergeCommit: null, branch: null, worktree: null, pr: null, builtOn: [] } : {};
  return { status, ...unblocked, ...voided, ...fresh };
}

/** What a task loses when its paths change: the self-check held its work to the old ones, and no landing does. */
function outgrownPasses(task: Task, { owns, status = task.status }: TaskEdit): Partial<Task> {
  if (!owns?.length || owns.join() === task.owns.join() || !isSelfchecked(task) || !OPEN.includes(task.status)) {
    return {};
  }
  return {
    selfcheck: null,
    verdict: null,
    reviewClaim: null,
    ...task.status === "review" && status === "review" && { status: "doing" },
  };
}

function guardEdit({ actor }: Draft, task: Task, edit: TaskEdit, moves: boolean): void {
  const changesGates = edit.check !== undefined || edit.owns !== undefined;
  const rewords = edit.title !== undefined || edit.body !== undefined || edit.deps !== undefined;
  if (rewords || changesGates) refuseLaunched(actor, "change what a task asks for");
  if (moves && (edit.status === "dropped" || !OPEN.includes(task.status) || task.status === "blocked")) {
    refuseLaunched(actor, "drop, reopen or unblock a task");
  }
  if ((moves || edit.claimedBy !== undefined) && task.claimedBy !== actor.name) {
    refuseLaunched(actor, "move or take a task that it does not hold");
  }
  if (changesGates && actor.role !== "user" && (actor.role === task.role || isAuthor(task, actor))) {
    const message = `${actor.name} cannot change the gates of its own role's work`;
    throw new Refusal("not-allowed", message, "Someone else must, with --by.");
  }
}

function holderFields(draft: Draft, task: Task, edit: TaskEdit): Partial<Task> {
  if (edit.claimedBy === "") return { claimedBy: null };
  const starts = edit.status === "doing" && draft.actor.role === task.role;
  const named = edit.claimedBy ?? task.claimedBy ?? (starts ? draft.actor.name : null);
  if (named === null || (edit.claimedBy === undefined && edit.status !== "doing")) return {};
  const holder = holderFor(draft, named, task.role);
  return (edit.status ?? task.status) === "todo" ? { claimedBy: holder } : heldBy(task, holder);
}

/** Edits a task by hand. `review` and `done` are gated. */
export function editTask(draft: Draft, task: Task, edit: TaskEdit): Task {
  const moves = edit.status !== undefined && edit.status !== task.status;
  guardEdit(draft, task, edit, moves);
  const moved = { ...moves && statusFields(task, edit.status!), ...outgrownPasses(task, edit) };
  const text = edit.evidence?.trim();
  const evidence = text ? [...task.evidence, { kind: "attested" as const, by: draft.actor.name, text }] : undefined;
  const hasEvidence = (evidence ?? task.evidence).length > 0;
  const check = edit.check === undefined ? task.check : edit.check.trim() || null;
  for (const gate of moves ? closedGates(draft, { ...task, ...moved, check }, edit.status!, hasEvidence) : []) {
    refuseUnlessForced(draft, edit.force, task.ref, gate);
  }
  const title = edit.title === undefined ? undefined : requireLine(edit.title, "the title");
  const detail = `${moved.status ?? task.status} [${edit.priority ?? task.priority}] ${title ?? task.title}`;
  const edited = changeTask(draft, task, { action: "task.status", detail }, {
    title,
    body: edit.body,
    priority: edit.priority,
    deps: edit.deps && resolveDependencies(draft, edit.deps, task.role),
    evidence,
    check: edit.check === undefined ? undefined : check,
    owns: edit.owns,
    ...moved,
    ...holderFields(draft, task, edit),
  });
  if (edit.deps) refuseTaskCycles(draft, [task.ref]);
  return edited;
}

/** Removes a task of the actor's own role. One that open tasks wait for stays. */
export function removeTask(draft: Draft, task: Task, force?: string): void {
  refuseLaunched(draft.actor, "remove a task");
  if (![task.role, "user", "system"].includes(draft.actor.role)) {
    const message = `${draft.actor.name} cannot remove a task of the ${task.role} queue`;
    refuseUnlessForced(draft, force, task.ref, new Refusal("wrong-role", message, "Ask that role, or use --force."));
  }
  const waiting = draft.dependants(task.ref).filter((ref) => OPEN.includes(draft.get(TASKS, ref)!.status));
  if (waiting.length > 0) {
    const hint = "Change their dependencies first: teamwork task set ROLE ID --deps LIST";
    throw new Refusal("has-dependants", `${task.ref} is a dependency of ${sample(waiting)}`, hint);
  }
  const detail = `removed ${task.title}`;
  refuseWhileLanding(draft, task.ref);
  const closed = task.pr && !task.mergeCommit ? [patch(PULL_REQUESTS, task.pr, { status: "closed" })] : [];
  draft.record({ action: "task.rm", target: task.ref, role: task.role, detail }, remove(TASKS, task.ref), ...closed);
}
