import { archiveTask } from "./archive.ts";
import { formatDependency, unmetDependencies } from "./dependencies.ts";
import { artifactSuffix, type Evidence } from "./evidence.ts";
import { refuseBadForce, refuseUnlessForced, wasForced } from "./override.ts";
import { policyOf } from "./policy.ts";
import { NEW_PULL_REQUEST, PULL_REQUESTS, type PullRequest } from "./pull-request.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { laneOf } from "./roster.ts";
import { defined, type Draft, put, type State } from "./state.ts";
import { unrunChecks } from "./task-checks.ts";
import { claimTask, heldBy, holderFor } from "./task-claim.ts";
import { sendBack } from "./task-return.ts";
import { awaitsLanding, changeTask, isSelfchecked, type Judgement, mustLand, OPEN, type Task } from "./task.ts";
import { cut, sample } from "./text.ts";

/** Refuses work on a task that is closed or blocked, or that still waits for another. */
export function refuseUnworkable(state: State, task: Task, exitCode?: number): void {
  if (!OPEN.includes(task.status) || task.status === "blocked") {
    const hint = `To work on it again, run: teamwork task set ${task.role} ${task.id} --status todo`;
    throw new Refusal("task-closed", `${task.ref} is ${task.status}`, hint, exitCode);
  }
  const unmet = task.status === "todo" ? unmetDependencies(state, task).map(formatDependency) : [];
  if (unmet.length === 0) return;
  const hint = `Take one that is ready: teamwork task next ${task.role}`;
  throw new Refusal("not-ready", `${task.ref} waits for ${sample(unmet)}`, hint, exitCode);
}

/** Why the actor may not work on this task, if it may not. */
export function holderRefusal(draft: Draft, task: Task, exitCode?: number): Refusal | undefined {
  const { name, role, isPool } = draft.actor;
  if (role === "user" || role === "system") return undefined;
  if (task.claimedBy !== name && laneOf(draft, name) !== task.role) {
    const message = `${name} cannot work on a task of the ${task.role} queue`;
    return new Refusal("wrong-role", message, `A ${task.role} must do that.`, exitCode);
  }
  const isFree = [null, name, task.role].includes(task.claimedBy);
  if (isFree || (isPool && role === task.role)) return undefined;
  const hint = `Leave it to them, or take it back: teamwork task reclaim ${task.role} ${task.id} --reason WHY`;
  return new Refusal("claimed", `${task.claimedBy} holds ${task.ref}`, hint, exitCode);
}

/** Makes the actor an author of the task, and its holder if it has none. A `todo` task becomes `doing`. */
export function joinTask(draft: Draft, task: Task): Task {
  const { name, role, isPool } = draft.actor;
  const isStandIn = role === "system" ||
    (task.claimedBy !== null && (role === "user" || (isPool && role === task.role)));
  const mayHold = !isStandIn && task.claimedBy !== name && (role === "user" || laneOf(draft, name) === task.role);
  const author = isStandIn ? task.claimedBy ?? task.role : mayHold ? holderFor(draft, name, task.role) : name;
  if (task.status === "todo") return claimTask(draft, task, author);
  if (task.claimedBy !== null && task.authors.includes(author)) return task;
  const fields = { ...heldBy(task, author), claimedBy: task.claimedBy ?? author };
  return changeTask(draft, task, { action: "task.claim", detail: `joined by ${author}: ${task.title}` }, fields);
}

/** Lets the actor self-check the task, or refuses. */
export function admitSelfcheck(draft: Draft, task: Task, force?: string): Task {
  // The gates on the change come after the claim is recorded, which is too late to refuse.
  if (force) refuseBadForce(draft, force);
  refuseUnworkable(draft, task, EXIT.gate);
  const refusal = holderRefusal(draft, task, EXIT.gate);
  if (refusal) refuseUnlessForced(draft, force, task.ref, refusal);
  return joinTask(draft, task);
}

/** A self-check or a verdict by the actor. */
export function judgement(
  draft: Draft,
  result: Judgement["result"],
  { commit, note, evidence }: { commit: string | null; note: string; evidence: Evidence[] },
): Judgement {
  return { result, by: draft.actor.name, commit, note, evidence, at: draft.now };
}

/** Closes an approved task that has nothing to land. Any other is returned as it is. */
export function finishIfNothingLands(draft: Draft, task: Task): Task {
  if (!awaitsLanding(task) || mustLand(task)) return task;
  // No landing will run the checks again, so the self-check must have run those that hold now.
  const unrun = unrunChecks(draft, task);
  if (unrun.length > 0 && (isSelfchecked(task) || !wasForced(draft, task.ref))) {
    const reason = `It has not passed a check that was set since: ${sample(unrun)}. Self-check it again.`;
    return sendBack(draft, task, { action: "task.recheck", reason, costsAttempt: false });
  }
  const archived = task.verdict ? [archiveTask(draft, task, "pending")] : [];
  return changeTask(draft, task, { action: "task.done", detail: task.title }, { status: "done" }, ...archived);
}

/** The branch that the task lands on. */
export function baseOf(state: State, task: Task): string {
  const base = task.base ?? policyOf(state).base;
  if (base !== null) return base;
  throw new Refusal("no-repository", "this team has no git repository", "Give it one with: teamwork repo");
}

/** Opens the PR of a task that has a branch, or updates the one that it has. */
export function openPullRequest(
  draft: Draft,
  task: Task,
  given: Partial<Pick<PullRequest, "title" | "summary">> = {},
): Task {
  const id = task.pr ?? draft.nextId(PULL_REQUESTS, "P");
  const pr: PullRequest = {
    ...NEW_PULL_REQUEST,
    title: task.title,
    opened: draft.now,
    ...draft.get(PULL_REQUESTS, id),
    id,
    status: awaitsLanding(task) ? "approved" : "open",
    task: task.ref,
    role: task.role,
    author: task.claimedBy ?? draft.actor.name,
    branch: task.branch!,
    base: baseOf(draft, task),
    summary: cut(task.selfcheck?.note ?? "", 600),
    ...defined(given),
    updated: draft.now,
  };
  const entry = { action: "pr.open", detail: `${id} ${pr.branch} -> ${pr.base}` };
  return changeTask(draft, task, entry, { pr: id }, put(PULL_REQUESTS, id, pr));
}

/** Submits a task whose self-check passed. A change that may weaken protected paths never lands without a verdict. */
export function passSelfcheck(
  draft: Draft,
  task: Task,
  selfcheck: Judgement,
  { flags, builtOn, measuredOn }: Pick<Task, "flags" | "builtOn" | "measuredOn">,
): Task {
  const artifacts = selfcheck.evidence.flatMap((one) => one.kind === "attested" && one.artifacts || []);
  const detail = `pass: ${cut(selfcheck.note, 120)}${artifactSuffix(artifacts)}`;
  const entry = { action: "selfcheck", detail, rev: selfcheck.commit ?? "" };
  const submitted = changeTask(draft, task, entry, {
    status: "review",
    review: task.review || (mustLand(task) && flags.length > 0),
    selfcheck,
    flags,
    builtOn,
    measuredOn,
    verdict: null,
    reviewClaim: null,
    feedback: null,
    repair: null,
  });
  return finishIfNothingLands(draft, submitted);
}
