import { SYSTEM } from "../engine/actor.ts";
import { markDelivered, type Message } from "../engine/message.ts";
import { messageOf } from "../engine/refusal.ts";
import { recordSession } from "../engine/run-record.ts";
import { type Run, type Spend, UNKNOWN_SPEND } from "../engine/run.ts";
import type { Draft } from "../engine/state.ts";
import { collapse, cut } from "../engine/text.ts";
import { launch } from "../harness/catalog.ts";
import type { HarnessEvent, Launch, Outcome, Session, Usage } from "../harness/driver.ts";
import { currentProcess } from "../platform/process.ts";
import type { Team } from "../store/team.ts";
import { messageText, NUDGE } from "./briefs.ts";
import { type LiveRun, writeLiveRun } from "./live-run.ts";
import { RunLog } from "./run-log.ts";
import { firstOutputMs, stallMs } from "./timings.ts";

const PUBLISH_MS = 100;

/** A harness's figures as the ledger holds them. */
export function spendOf({ inputTokens, outputTokens, costMicroUsd }: Usage): Spend {
  const whole = (figure: number | undefined): number | null => figure === undefined ? null : Math.round(figure);
  return { inputTokens: whole(inputTokens), outputTokens: whole(outputTokens), microUsd: whole(costMicroUsd) };
}

/** The outcome of a run that something other than its agent has prevented. */
export function couldNotStart(error: unknown): Outcome {
  const hint = (error as { hint?: string }).hint;
  const said = hint ? `${messageOf(error).trim().replace(/\.$/, "")}. ${hint}` : messageOf(error);
  return { status: "unavailable", message: "", error: said, usage: {} };
}

/** One harness process under watch: it is logged, its state published, its messages tracked and its silence timed. */
export class WatchedSession {
  readonly live: LiveRun;
  /** The ids of the messages that the model has been given. */
  readonly delivered = new Set<string>();
  /** The harness has reported usage, so the budget may need a look. */
  onSpend: () => void = () => {};
  readonly #team: Team;
  readonly #run: Run;
  readonly #offered = new Set<string>();
  readonly #writes: Promise<unknown>[] = [];
  #inPrompt: string[];
  #session: Session | undefined;
  #lastOutput = performance.now();
  #silence: string | undefined;
  #silenceTimer: ReturnType<typeof setTimeout> | undefined;
  #publishTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(team: Team, run: Run, inPrompt: readonly Message[]) {
    this.#team = team;
    this.#run = run;
    this.#inPrompt = inPrompt.map(({ id }) => id);
    for (const id of this.#inPrompt) this.#offered.add(id);
    const owner = currentProcess();
    this.live = { id: run.id, state: "starting", activity: "", spend: UNKNOWN_SPEND, owner, process: null };
  }

  /** Steers the agent with a message that it has not been offered yet. */
  steer(message: Message): void {
    if (!this.#session || this.#offered.has(message.id)) return;
    this.#offered.add(message.id);
    this.#session.send(message.id, messageText(message));
  }

  /** Shows what is being done for the run before its agent starts, or after it has ended. */
  announce(state: LiveRun["state"], activity: string): void {
    Object.assign(this.live, { state, activity });
    this.#publish();
  }

  /** Adds a line of our own to the run's log. */
  note(text: string): void {
    using log = new RunLog(this.#team, this.#run.id);
    log.add({ type: "note", text });
  }

  /** Runs the agent to its end. A harness that cannot start gives the outcome `unavailable`. */
  async run(harness: string, prepare: () => Launch, signal: AbortSignal, onStart: () => void): Promise<Outcome> {
    using log = new RunLog(this.#team, this.#run.id);
    this.#publish();
    const stop = (): void => void this.#session?.stop();
    signal.addEventListener("abort", stop);
    try {
      const options = prepare();
      log.add({ type: "brief", text: options.prompt });
      this.#session = await launch(harness, options, (event) => {
        log.add(event);
        this.#observe(event);
      });
      this.live.process = this.#session.process;
      // Any program may be an agent, and it need not print anything before it ends.
      if (harness === "command") this.live.state = "working";
      this.#publish();
      if (signal.aborted) stop();
      this.#watchSilence();
      onStart();
      const outcome = await this.#session.outcome;
      if (outcome.status === "completed") this.#confirmPrompt();
      return this.#silence && !signal.aborted ? { ...outcome, status: "failed", error: this.#silence } : outcome;
    } catch (error) {
      return couldNotStart(error);
    } finally {
      signal.removeEventListener("abort", stop);
      clearTimeout(this.#silenceTimer);
      clearTimeout(this.#publishTimer);
      await Promise.allSettled(this.#writes);
    }
  }

  #observe(event: HarnessEvent): void {
    this.#lastOutput = performance.now();
    const { live } = this;
    if (event.type === "retrying") live.state = event.rateLimited ? "rate-limited" : "working";
    else if (event.type !== "log" || live.state !== "rate-limited") live.state = "working";
    if (event.type === "session" && event.id !== this.#run.session) {
      this.#record((draft) => recordSession(draft, this.#run, event.id));
    } else if (event.type === "delivered" && event.id !== NUDGE.id) {
      this.#confirm(event.id);
    } else if (event.type === "usage") {
      live.spend = spendOf(event.usage);
      // The budgets of the teams above this one read it from the file.
      this.#publish();
      this.onSpend();
    } else if (event.type === "text" || event.type === "tool" || event.type === "denied") {
      const text = event.type === "text" ? event.text : `${event.name} ${event.summary}`;
      live.activity = (event.type === "denied" ? "denied: " : "") + cut(collapse(text.slice(0, 800)), 200) ||
        live.activity;
      if (this.#run.harness !== "command") this.#confirmPrompt();
    }
    this.#publishTimer ??= setTimeout(() => this.#publish(), PUBLISH_MS);
  }

  #confirmPrompt(): void {
    for (const id of this.#inPrompt.splice(0)) this.#confirm(id);
  }

  #confirm(id: string): void {
    this.delivered.add(id);
    this.#record((draft) => markDelivered(draft, id));
  }

  /** The end of the run records all of this again, so a write that fails here loses nothing. */
  #record(rule: (draft: Draft) => void): void {
    this.#writes.push(this.#team.write(SYSTEM, rule).catch(() => {}));
  }

  #publish(): void {
    clearTimeout(this.#publishTimer);
    this.#publishTimer = undefined;
    try {
      writeLiveRun(this.#team, this.live);
    } catch {
      // A stale display is no reason to end the run.
    }
  }

  /** Timers count time awake, so a computer's sleep is no stall. */
  #watchSilence(): void {
    const { env } = this.#team.host;
    const { state } = this.live;
    const limit = state === "starting" ? firstOutputMs(env) : stallMs(env) * (state === "stalled" ? 2 : 1);
    const silent = performance.now() - this.#lastOutput;
    if (silent < limit) {
      this.#silenceTimer = setTimeout(() => this.#watchSilence(), limit - silent);
    } else if (state === "starting" || state === "stalled") {
      const last = this.live.activity && `; it was last at: ${this.live.activity}`;
      this.#silence = `it gave no output for ${Math.round(silent / 1000)} s and was ended${last}`;
      this.#session!.stop();
    } else {
      this.live.state = "stalled";
      this.#publish();
      this.#session!.send(NUDGE.id, NUDGE.text);
      this.#watchSilence();
    }
  }
}
