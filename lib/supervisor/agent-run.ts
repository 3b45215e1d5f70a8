import { SYSTEM } from "../engine/actor.ts";
import { boundMessage } from "../engine/bounds.ts";
import type { HarnessChoice } from "../engine/harness-choice.ts";
import { markAnswered, type Message, unanswered } from "../engine/message.ts";
import { policyOf } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import type { Agent } from "../engine/roster.ts";
import { budgetStop, finishRun, type RunEnd, startRun } from "../engine/run-record.ts";
import { addSpend, type Job, type Run, RUNS, UNKNOWN_SPEND } from "../engine/run.ts";
import { defined, type Draft, type State } from "../engine/state.ts";
import { type Task, TASKS } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import type { Launch, Outcome } from "../harness/driver.ts";
import type { Team } from "../store/team.ts";
import { charterOf } from "../workflow/charter.ts";
import { type Brief, messageText, paragraphs } from "./briefs.ts";
import { launchOptions } from "./launch-options.ts";
import { removeLiveRun } from "./live-run.ts";
import { chargeEnd, chargeStart, parentsOf } from "./parent-budgets.ts";
import { retryMs } from "./timings.ts";
import { spendOf, WatchedSession } from "./watched-session.ts";

/** One job for one agent. */
export interface RunRequest {
  agent: Agent;
  choice: HarnessChoice;
  job: Job;
  task?: Task;
  cwd: string;
  brief: Brief;
  /** Whether to continue the agent's last session of this job and task, where that can be done. */
  resume: boolean;
  signal: AbortSignal;
  /** Called once the process runs. */
  onSession?(session: WatchedSession): void;
  /** Records what follows from the run, in the same transaction as its end. */
  conclude?(draft: Draft, run: Run): void;
}

/** Whether a run should be given this message. One about a task in progress waits for that task's run. */
export function isFor(state: State, message: Message, job: Job, task: string | undefined): boolean {
  if (job === "review" || job === "plan") return false;
  if (message.task === null || message.task === task) return true;
  const subject = state.get(TASKS, message.task);
  return subject?.status !== "doing" || subject.claimedBy !== message.agent;
}

const RECENT_RUNS = 200;

/** The earlier runs of the session to continue, newest first. A session resumes only in its own place. */
function sessionRuns(state: State, { agent, choice, job, task, cwd }: RunRequest): Run[] {
  const runs = state.list(RUNS, { agent: agent.name, task: task?.ref, order: "newest", limit: RECENT_RUNS })
    .filter((run) => run.job === job && run.session !== null);
  const [last] = runs;
  const isSamePlace = last?.harness === choice.harness && last.cwd === cwd && last.device === (choice.device ?? null);
  return isSamePlace ? runs.filter((run) => run.session === last.session) : [];
}

function endOf(state: State, team: Team, run: Run, outcome: Outcome): RunEnd {
  const { status, message, error = null, sessionId } = outcome;
  const end = defined({ message, error, session: sessionId, spend: spendOf(outcome.usage) });
  if (status === "session-lost") {
    return { ...end, status: "failed", error: "its session was lost; a new one takes over" };
  }
  if (status !== "rate-limited" && status !== "unavailable") return { ...end, status };
  const earlier = state.list(RUNS, { agent: run.agent, order: "newest", limit: 12 }).slice(1);
  const streak = earlier.findIndex((previous) => previous.retryAt === null);
  const pause = retryMs(team.host.env, 1 + (streak < 0 ? earlier.length : streak));
  const now = Date.parse(state.now);
  const retryAt = new Date(outcome.resetsAt && outcome.resetsAt > now ? outcome.resetsAt : now + pause).toISOString();
  return { ...end, status: status === "unavailable" ? "waiting" : status, retryAt };
}

/** Refuses a run for this reason, if a budget gives one. */
export function refuseOverBudget(reason: string | undefined): void {
  if (reason) throw new Refusal("budget-spent", reason, "Raise it with --budget-usd, --budget-tokens or --max-runs.");
}

function begin(
  draft: Draft,
  request: RunRequest,
): [Run, Message[], Pick<Launch, "resume" | "priorUsage" | "allowedCommands">] {
  const { agent, choice, job, task, cwd } = request;
  // A child team may have taken the last run since this one was scheduled.
  refuseOverBudget(budgetStop(draft));
  const earlier = request.resume ? sessionRuns(draft, request) : [];
  const session = earlier[0]?.session ?? null;
  const { harness, profile = null, device = null } = choice;
  const run = startRun(draft, agent, { job, task: task?.ref ?? null, harness, profile, device, cwd, session });
  const spent = earlier.map(({ spend }) => spend).reduce(addSpend, UNKNOWN_SPEND);
  const { check, quickCheck, setup } = policyOf(draft);
  return [run, unanswered(draft, agent.name).filter((message) => isFor(draft, message, job, task?.ref)), {
    resume: session ?? undefined,
    priorUsage: {
      inputTokens: spent.inputTokens ?? undefined,
      outputTokens: spent.outputTokens ?? undefined,
      costMicroUsd: spent.microUsd ?? undefined,
    },
    allowedCommands: [setup, check, quickCheck, task?.check, "teamwork"].filter((command): command is string =>
      !!command
    ),
  }];
}

const HAND_OVER = "An earlier session on this job could not be resumed. Look at what it left here before you go on.";

/** Launches an agent on a job, and records the run from start to end. */
export async function runAgent(team: Team, request: RunRequest): Promise<Run> {
  const { agent, choice, task, brief, signal } = request;
  const rolePrompt = paragraphs(charterOf(team, agent.role), agent.prompt);
  const [run, messages, continuation, isLed] = await team.write(
    SYSTEM,
    (draft) => [...begin(draft, request), teamRecord(draft).parent !== null] as const,
  );
  const parents = isLed ? await parentsOf(team) : [];
  const refusal = await chargeStart(team, parents, run);
  const prompt = paragraphs(continuation.resume ? brief.resumed : brief.fresh, ...messages.map(messageText));
  const session = new WatchedSession(team, run, messages);
  const options = (): Launch => ({
    ...launchOptions(team, agent, choice, run, task),
    ...continuation,
    rolePrompt,
    prompt,
  });
  const converse = (launch: () => Launch): Promise<Outcome> =>
    session.run(choice.harness, launch, signal, () => request.onSession?.(session));
  const outcome: Outcome = refusal
    ? { status: "stopped", message: "", error: refusal, usage: {} }
    : run.device === null
    ? await converse(options)
    : await (await import("./devices/device-run.ts")).runOnDevice(team, {
      run,
      task,
      session,
      signal,
      local: options,
      converse,
    });
  await chargeEnd(team, parents, run, spendOf(outcome.usage));
  const startsOver = outcome.status === "session-lost" && continuation.resume !== undefined && !signal.aborted;
  const ended = await team.write(SYSTEM, (draft) => {
    const ended = finishRun(draft, run.id, endOf(draft, team, run, outcome));
    if (ended.status === "completed") {
      for (const id of session.delivered) markAnswered(draft, id, boundMessage(ended.message));
    }
    if (!startsOver) request.conclude?.(draft, ended);
    return ended;
  });
  removeLiveRun(team, run.id);
  if (!startsOver) return { ...ended, message: outcome.message };
  return runAgent(team, { ...request, resume: false, brief: { ...brief, fresh: paragraphs(brief.fresh, HAND_OVER) } });
}
