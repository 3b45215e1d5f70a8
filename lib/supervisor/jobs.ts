import { boundMessage } from "../engine/bounds.ts";
import { readQuestion, readVerdict } from "../engine/final-message.ts";
import { markAnswered, MESSAGES, openQuestions, sendMessage, unanswered } from "../engine/message.ts";
import { policyOf } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import type { Run } from "../engine/run.ts";
import type { Draft } from "../engine/state.ts";
import { sendBack } from "../engine/task-return.ts";
import { changeTask, type Task, TASKS } from "../engine/task.ts";
import { withCheckout } from "../checks/worktree-pool.ts";
import { requireBranch } from "../git/repository.ts";
import type { Team } from "../store/team.ts";
import { commitWork } from "../workflow/commit-work.ts";
import { judge } from "../workflow/judge.ts";
import { reviewPacket } from "../workflow/review-packet.ts";
import { startWork } from "../workflow/start-work.ts";
import { submit } from "../workflow/submit.ts";
import { gitOf } from "../workflow/team-git.ts";
import { isFor, type RunRequest } from "./agent-run.ts";
import { background, paragraphs, reviewBrief, workBrief } from "./briefs.ts";
import type { Assignment } from "./schedule.ts";

/** What the supervisor lends a job. */
export interface JobContext {
  team: Team;
  signal: AbortSignal;
  /** Launches the assigned agent. */
  run(request: Pick<RunRequest, "task" | "cwd" | "brief" | "resume" | "conclude">): Promise<Run>;
}

/** Moves a task on from its author's run. One that was taken from the author meanwhile is left alone. */
function concludeWork(draft: Draft, run: Run, before: Task): void {
  const task = draft.get(TASKS, before.ref);
  if (task?.status !== "doing" || task.claimedBy !== run.agent) return;
  if (run.status === "failed") {
    const reason = paragraphs(`The run failed: ${run.error ?? "no reason was given"}`, boundMessage(run.message, 2000));
    sendBack(draft, task, { action: "task.fail", reason, costsAttempt: true });
  }
  if (run.status !== "completed") return;
  const question = readQuestion(run.message);
  if (question) sendMessage(draft, "user", question, { task: task.ref, question: true, from: run.agent });
  const hasMail = unanswered(draft, run.agent).some((message) =>
    message.wakes && isFor(draft, message, "work", task.ref)
  );
  if (hasMail || openQuestions(draft).some((message) => message.task === task.ref)) return;
  const wasReported = task.result !== before.result;
  const result = wasReported ? task.result : run.message;
  changeTask(draft, task, { action: "task.finish", detail: result }, { status: "selfcheck", result });
}

async function work({ team, run, signal }: JobContext, { agent, choice }: Assignment, assigned: Task): Promise<void> {
  if (choice.mode === "plan" && assigned.land) {
    const hint = `Run: teamwork harness set ${agent.name} ${choice.harness} --mode edit`;
    throw new Refusal("read-only-author", `${agent.name} is in mode plan, so it cannot write this change`, hint);
  }
  const hasBranch = assigned.checkout === "worktree";
  const task = hasBranch
    ? await startWork(team, team.identity({ by: agent.name }), assigned.ref, { signal })
    : assigned;
  await run({
    task,
    cwd: task.worktree ?? task.cwd ?? team.project,
    brief: await team.read((state) => workBrief(state, task)),
    resume: true,
    conclude: (draft, ended) => concludeWork(draft, ended, task),
  });
}

async function submitWork({ team, signal }: JobContext, { agent }: Assignment, task: Task): Promise<void> {
  const who = team.identity({ by: agent.name });
  const committed = task.checkout === "worktree" ? await commitWork(team, who, task.ref) : task;
  if (committed.status === "selfcheck") {
    await submit(team, who, task.ref, { note: boundMessage(task.result, 2000), signal });
  }
}

async function review({ team, run }: JobContext, { agent }: Assignment, task: Task): Promise<void> {
  const { commit, text, flags } = await reviewPacket(team, task.ref);
  const brief = await team.read((state) => reviewBrief(state, agent.role, task, text, flags.length > 0));
  const reviewIn = (cwd: string): Promise<Run> => run({ task, cwd, brief, resume: false });
  const ended = await (commit ? withCheckout(team, commit, reviewIn) : reviewIn(task.cwd ?? team.project));
  const verdict = ended.status === "completed" && readVerdict(ended.message);
  // The claim is gone if the verdict has come through a tool.
  const isOpen = await team.read((state) => state.get(TASKS, task.ref)?.reviewClaim?.by === agent.name);
  if (!verdict || !isOpen) return;
  await judge(team, team.identity({ by: agent.name }), task.ref, {
    ...verdict,
    commit,
    note: boundMessage(ended.message),
  });
}

/** A failed run answers its messages with the failure, or they would launch it again for ever. */
function concludeMessages(draft: Draft, run: Run, ids: readonly string[]): void {
  if (run.status !== "failed") return;
  for (const id of ids) {
    if (draft.get(MESSAGES, id)!.status !== "answered") markAnswered(draft, id, `The run failed: ${run.error}`);
  }
}

async function answer({ team, run }: JobContext, { agent }: Assignment): Promise<void> {
  const { base, about, ids } = await team.read((state) => ({
    base: policyOf(state).base,
    about: background(state, agent.role),
    ids: unanswered(state, agent.name).filter((message) => isFor(state, message, "message", undefined)).map(({ id }) =>
      id
    ),
  }));
  const answerIn = (cwd: string, note?: string): Promise<Run> =>
    run({
      cwd,
      brief: { fresh: paragraphs(about, note, "Your final message is your answer to what follows."), resumed: "" },
      resume: true,
      conclude: (draft, ended) => concludeMessages(draft, ended, ids),
    });
  if (agent.cwd !== null || base === null) return void await answerIn(agent.cwd ?? team.project);
  const tip = await requireBranch(gitOf(team), base);
  await withCheckout(
    team,
    tip,
    (cwd) => answerIn(cwd, "This folder is a copy of the project; edits here are discarded."),
  );
}

/** Does one assigned job. */
export function doJob(context: JobContext, assignment: Assignment): Promise<void> {
  if (assignment.job === "message") return answer(context, assignment);
  return { work, review, submit: submitWork }[assignment.job](context, assignment, assignment.task);
}
