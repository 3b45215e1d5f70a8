import { refuseLaunched } from "./actor.ts";
import { refuseTaskCycles, resolveDependencies } from "./dependencies.ts";
import { refuseUnlessForced } from "./override.ts";
import { policyOf } from "./policy.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { type Draft, remove, type State } from "./state.ts";
import { heldBy, holderFor } from "./task-claim.ts";
import { changeTask, OPEN, type Priority, type Status, type Task, TASKS } from "./task.ts";
import { requireLine, sample } from "./text.ts";

/** What `task set` may change. An empty `claimedBy` clears the claim. */
export interface TaskEdit {
  status?: Status;
  priority?: Priority;
  title?: string;
  body?: string;
  deps?: readonly string[];
  claimedBy?: string;
  evidence?: string;
  force?: string;
}

/** The gates that stand between a task and a status set by hand. */
function closedGates(state: State, task: Task, status: Status, hasEvidence: boolean): Refusal[] {
  if (status !== "review" && status !== "done") return [];
  const { ref, role, id } = task;
  const hasChecks = task.check !== null || (task.checkout !== "none" && policyOf(state).check !== null);
  const gates: Refusal[] = [];
  const close = (code: string, message: string, hint: string): void => {
    gates.push(new Refusal(code, message, hint, EXIT.gate));
  };
  if (status === "done" && !hasEvidence) {
    close("no-evidence", `${ref} cannot be done without evidence`, 'Add: --evidence "what shows it"');
  }
  if ((task.review || hasChecks) && task.selfcheck?.result !== "pass") {
    close("no-selfcheck", `${ref} has not passed its self-check`, `Run: teamwork selfcheck ${role} ${id} --note NOTE`);
  }
  if (status === "done" && task.review && task.verdict?.result !== "pass") {
    const hint = `Someone else must run: teamwork review ${role} ${id} --by REVIEWER --result pass --evidence TEXT`;
    close("no-review", `${ref} has not passed review`, hint);
  }
  if (status === "done" && task.land && task.branch !== null && task.mergeCommit === null) {
    close("not-landed", `the branch of ${ref} has not landed`, `Run: teamwork pr merge --pr ${ref}`);
  }
  return gates;
}

function statusFields(task: Task, status: Status): Partial<Task> {
  const unblocked = task.status === "blocked" ? { attempts: 0 } : {};
  const isReopened = status === "todo" || status === "doing";
  const voided = isReopened ? { selfcheck: null, verdict: null, mergeCommit: null, skipped: false } : {};
  return { status, ...unblocked, ...voided };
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
  const rewords = edit.title !== undefined || edit.body !== undefined || edit.deps !== undefined;
  if (rewords) refuseLaunched(draft.actor, "change what a task asks for");
  if (moves && (edit.status === "dropped" || task.status === "blocked")) {
    refuseLaunched(draft.actor, "drop or unblock a task");
  }
  const text = edit.evidence?.trim();
  const evidence = text ? [...task.evidence, { kind: "attested" as const, by: draft.actor.name, text }] : undefined;
  for (const gate of moves ? closedGates(draft, task, edit.status!, (evidence ?? task.evidence).length > 0) : []) {
    refuseUnlessForced(draft, edit.force, task.ref, gate);
  }
  const title = edit.title === undefined ? undefined : requireLine(edit.title, "the title");
  const detail = `${edit.status ?? task.status} [${edit.priority ?? task.priority}] ${title ?? task.title}`;
  const edited = changeTask(draft, task, { action: "task.status", detail }, {
    title,
    body: edit.body,
    priority: edit.priority,
    deps: edit.deps && resolveDependencies(draft, edit.deps, task.role),
    evidence,
    ...(moves ? statusFields(task, edit.status!) : {}),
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
  draft.record({ action: "task.rm", target: task.ref, role: task.role, detail }, remove(TASKS, task.ref));
}
