import { refuseLaunched } from "../../engine/actor.ts";
import { policyOf } from "../../engine/policy.ts";
import { prerequisitesOf } from "../../engine/prerequisites.ts";
import { EXIT, Refusal } from "../../engine/refusal.ts";
import { enrol, findAgent } from "../../engine/roster.ts";
import { type Draft, type Kind, kind, put, type State } from "../../engine/state.ts";
import { addTask, type NewTask } from "../../engine/task-add.ts";
import { heldBy } from "../../engine/task-claim.ts";
import { changeTask, type Status, type Task, TASKS } from "../../engine/task.ts";
import { collapse, cut, sample } from "../../engine/text.ts";
import type { Flow } from "./_flow.ts";

export const STAGE_STATUSES = ["pending", "in-progress", "done", "failed", "skipped"] as const;
export type StageStatus = (typeof STAGE_STATUSES)[number];

/** A stage's agent as it was typed, which is how whoever dispatches by hand knows it. Its id is the task's ref. */
export const STAGE_AGENTS: Kind<{ name: string }> = kind("flow-agent");

/** A line of a stage's log, in full: the ledger's `detail` keeps only its start. */
export const STAGE_LOGS: Kind<{ task: string; text: string }> = kind("flow-log");

const TASK_STATUS: Record<StageStatus, Status> = {
  pending: "todo",
  "in-progress": "doing",
  done: "done",
  failed: "blocked",
  skipped: "done",
};

/** A task in a flow's words. */
export interface Stage {
  ref: string;
  stage: string;
  agent: string;
  status: StageStatus;
  task: string;
  output: string;
  dependsOn: string[];
}

/** What a flow calls the task. */
export function stageName({ key, ref }: Pick<Task, "key" | "ref">): string {
  return key ?? ref;
}

/** A task's status in a flow's words. */
export function stageStatus({ status, skipped }: Task): StageStatus {
  if (status === "done") return skipped ? "skipped" : "done";
  return status === "todo" ? "pending" : status === "blocked" || status === "dropped" ? "failed" : "in-progress";
}

/** Describes a task as a stage. */
export function stageOf(state: State, task: Task): Stage {
  return {
    ref: task.ref,
    stage: stageName(task),
    agent: state.get(STAGE_AGENTS, task.ref)?.name ?? task.claimedBy ?? task.role,
    status: stageStatus(task),
    task: task.body,
    output: task.result,
    dependsOn: prerequisitesOf(state, task).map(stageName),
  };
}

/** The stage of a linear flow whose turn it is. */
export function currentStage(state: State): Task | undefined {
  return state.list(TASKS).find((task) => task.status !== "done");
}

/** The stage of this name, if there is one. */
export function findStage(state: State, name: string): Task | undefined {
  return state.list(TASKS, { key: name })[0] ?? state.get(TASKS, name);
}

/** The stage of this name, or a refusal that lists the stages. */
export function requireStage(state: State, name: string): Task {
  const task = findStage(state, name);
  if (task) return task;
  const names = sample(state.list(TASKS).map(stageName)) || "none yet";
  throw new Refusal("unknown-stage", `stage '${cut(name, 80)}' not found`, `Name a stage, not its number: ${names}`);
}

/** The title that boards show for a stage with this description. */
export function stageTitle(key: string, description: string): string {
  return cut(collapse(description.slice(0, 1000)), 120) || key;
}

/** Adds a stage: a task for one agent, with no branch and no review. */
export function addStage(
  draft: Draft,
  flow: Flow,
  stage: { key: string; agent: string; body: string } & Pick<NewTask, "deps" | "checkout"> & { title?: string },
): Task {
  refuseLaunched(draft.actor, "add a stage");
  const { agent: typed, ...fields } = stage;
  const agent = enrol(draft, typed);
  const task = addTask(draft, {
    title: stageTitle(stage.key, stage.body),
    checkout: "shared",
    ...fields,
    role: agent.role,
    claimedBy: agent.name,
    cwd: flow.workspace,
    review: false,
  });
  draft.record({ action: "flow.stage", target: task.ref, detail: typed }, put(STAGE_AGENTS, task.ref, { name: typed }));
  return task;
}

/** Refuses to treat as a mere stage a task that has checks, a review or a landing. */
export function refuseGated(state: State, task: Task): void {
  const hasChecks = task.check !== null || (task.checkout !== "none" && policyOf(state).check !== null);
  const gate = hasChecks ? "checks" : task.review ? "a review" : task.land ? "a landing" : undefined;
  if (!gate) return;
  const message = `'${stageName(task)}' has ${gate}, so a flow command cannot close or reset it`;
  throw new Refusal("gated-stage", message, `See what it needs with: teamwork task show ${task.ref}`, EXIT.gate);
}

/** Refuses a launched agent any stage but the one that it is working on. */
export function refuseOthersStage({ actor }: Draft, task: Task): void {
  if (task.claimedBy !== actor.name || task.status !== "doing") refuseLaunched(actor, `change '${stageName(task)}'`);
}

/** Sets a stage's status on the actor's word, which is recorded as attested. */
export function moveStage(draft: Draft, task: Task, status: StageStatus, fields: Partial<Task> = {}): Task {
  refuseGated(draft, task);
  refuseOthersStage(draft, task);
  if (status === "skipped" || status === "pending") refuseLaunched(draft.actor, "skip or reset a stage");
  const agent = findAgent(draft, stageOf(draft, task).agent)?.name ?? null;
  const word = cut(fields.result ?? task.result, 2000) || `marked ${status}`;
  return changeTask(draft, task, { action: "flow.update", detail: `status: ${stageStatus(task)} → ${status}` }, {
    status: TASK_STATUS[status],
    skipped: status === "skipped",
    evidence: TASK_STATUS[status] === "done" ? [{ kind: "attested", by: draft.actor.name, text: word }] : [],
    feedback: status === "failed" ? `${draft.actor.name} marked it failed` : null,
    attempts: 0,
    selfcheck: null,
    ...(agent && (status === "pending" || status === "skipped" ? { claimedBy: agent } : heldBy(task, agent))),
    ...fields,
  });
}

/** Makes a stage wait for these tasks too. */
export function alsoWaitFor(draft: Draft, task: Task, refs: readonly string[]): void {
  const added = [...new Set(refs)].filter((ref) => !task.deps.some((dep) => dep.task === ref));
  if (added.length === 0) return;
  const deps = [...task.deps, ...added.map((ref) => ({ task: ref, until: "done" as const }))];
  changeTask(draft, task, { action: "flow.link", detail: `also after ${added.join(", ")}` }, { deps });
}

/** Keeps a pipeline in order, and its outputs flowing, around a stage that was skipped or closed out of turn. */
export function mendPipeline(draft: Draft): void {
  let lastOpen: string[] = [];
  let lastWorked: string[] = [];
  for (const task of draft.list(TASKS).filter(({ ref }) => draft.get(STAGE_AGENTS, ref))) {
    if (task.status !== "done") {
      alsoWaitFor(draft, task, [...lastOpen, ...lastWorked]);
      lastOpen = [task.ref];
    }
    if (!task.skipped) lastWorked = [task.ref];
  }
}
