import { SYSTEM } from "../engine/actor.ts";
import { unanswered } from "../engine/message.ts";
import { messageOf, Refusal, refusalText } from "../engine/refusal.ts";
import { findAgent } from "../engine/roster.ts";
import { finishRun, startRun } from "../engine/run-record.ts";
import type { Run } from "../engine/run.ts";
import type { Draft, State } from "../engine/state.ts";
import { blockTask } from "../engine/task-return.ts";
import { changeTask, TASKS } from "../engine/task.ts";
import { currentProcess } from "../platform/process.ts";
import { releaseSlot, tryAcquireSlot } from "../store/slots.ts";
import type { Team } from "../store/team.ts";
import { isFor, runAgent } from "./agent-run.ts";
import { doJob, type JobContext } from "./jobs.ts";
import type { Assignment } from "./schedule.ts";
import type { WatchedSession } from "./watched-session.ts";

/** What a job tells the supervisor. */
export interface JobListener {
  /** Something has changed that scheduling depends on. */
  changed(): void;
  ended(assignment: Assignment, run: Run): void;
}

/** One assignment in flight: it holds a slot while its agent runs, and records whatever goes wrong. */
export class ActiveJob {
  /** Only a job that is `preparing` or `running` takes up one of the team's places. */
  phase: "preparing" | "running" | "closing";
  /** Whether it has yet to take the slot that it was promised. */
  awaitsSlot: boolean;
  session: WatchedSession | undefined;
  readonly #team: Team;
  readonly #listener: JobListener;
  readonly #stop = new AbortController();

  constructor(team: Team, readonly assignment: Assignment, readonly provider: string, listener: JobListener) {
    this.#team = team;
    this.#listener = listener;
    this.awaitsSlot = assignment.job !== "submit";
    this.phase = this.awaitsSlot ? "preparing" : "closing";
  }

  /** Ends its run or its checks. The task keeps its work and its session. */
  stop(): void {
    this.#stop.abort();
  }

  get wasStopped(): boolean {
    return this.#stop.signal.aborted;
  }

  /** Whether the job still makes sense: its agent has not been stopped, nor its task taken away. */
  isWanted(state: State): boolean {
    const { job, agent, task: assigned } = this.assignment;
    if (findAgent(state, agent.name)?.stopped !== false) return false;
    if (!assigned || this.phase === "closing" && job !== "submit") return true;
    const task = state.get(TASKS, assigned.ref);
    if (!task || task.status === "dropped" || task.status === "todo") return false;
    if (job === "review") return task.reviewClaim?.by === agent.name || task.verdict?.by === agent.name;
    return task.claimedBy === agent.name;
  }

  /** A step that hands the agent's new messages to its running session. */
  steering(state: State): () => void {
    const { job, agent, task } = this.assignment;
    const { session } = this;
    if (!session || this.phase !== "running" || job === "submit") return () => {};
    const messages = unanswered(state, agent.name).filter((message) => isFor(state, message, job, task?.ref));
    return () => messages.forEach((message) => session.steer(message));
  }

  /** Does the job. It fails only if the ledger cannot be written. */
  async perform(): Promise<void> {
    const { agent, task, job } = this.assignment;
    const team = this.#team;
    let failure: string | undefined;
    try {
      const slot = { agent: agent.name, provider: this.provider, task: task?.ref, process: currentProcess() };
      const isAdmitted = !this.awaitsSlot || await tryAcquireSlot(team, slot);
      this.awaitsSlot = false;
      if (isAdmitted) await doJob({ team, signal: this.#stop.signal, run: (r) => this.#run(r) }, this.assignment);
    } catch (error) {
      const isOvertaken = error instanceof Refusal && ["task-changed", "budget-spent"].includes(error.code);
      if (!this.#stop.signal.aborted && !isOvertaken) {
        failure = error instanceof Refusal ? refusalText(error) : messageOf(error);
      }
    }
    if (job !== "submit") await releaseSlot(team, agent.name, this.provider);
    if (job === "message" && failure) throw new Refusal("cannot-answer", failure, `Stop ${agent.name}, or fix that.`);
    if (failure || job === "review") await team.write(SYSTEM, (draft) => this.#settle(draft, failure));
  }

  async #run(request: Parameters<JobContext["run"]>[0]): Promise<Run> {
    const { agent, choice, job } = this.assignment;
    const { signal } = this.#stop;
    signal.throwIfAborted();
    const onSession = (session: WatchedSession): void => {
      this.session = session;
      this.phase = "running";
      session.onSpend = this.#listener.changed;
      this.#listener.changed();
    };
    const run = await runAgent(this.#team, { ...request, agent, choice, job: job as Run["job"], signal, onSession });
    this.phase = "closing";
    this.#listener.ended(this.assignment, run);
    return run;
  }

  #settle(draft: Draft, failure: string | undefined): void {
    const { job, agent, choice, task: assigned } = this.assignment;
    const task = draft.get(TASKS, assigned!.ref);
    if (!task) return;
    if (job !== "review") {
      if (task.status === "doing" || task.status === "selfcheck") blockTask(draft, task, failure!);
      return;
    }
    if (failure && this.phase === "preparing") {
      // Counted as a review without a verdict, so that it is not tried for ever and a person can see why.
      const start = {
        job,
        task: task.ref,
        harness: choice.harness,
        profile: null,
        device: null,
        cwd: "",
        session: null,
      };
      finishRun(draft, startRun(draft, agent, start).id, { status: "failed", error: failure });
    }
    if (task.reviewClaim?.by !== agent.name) return;
    changeTask(draft, task, { action: "review.release", detail: failure ?? "no verdict" }, { reviewClaim: null });
  }
}
