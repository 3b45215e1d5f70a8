import { basename } from "pathe";
import { SYSTEM } from "../engine/actor.ts";
import { hasUnanswered } from "../engine/message.ts";
import { AGENTS, findAgent } from "../engine/roster.ts";
import { budgetStop, runsLeft, spentBudget } from "../engine/run-record.ts";
import { addSpend, type Run, RUNS } from "../engine/run.ts";
import { harnessOf } from "../engine/staffing.ts";
import type { Draft, State } from "../engine/state.ts";
import { chainLengths } from "../engine/task-graph.ts";
import { awaitsLanding, OPEN, type Task, TASKS } from "../engine/task.ts";
import { slotsFolder } from "../store/slots.ts";
import type { Team } from "../store/team.ts";
import { landQueue } from "../workflow/land.ts";
import { ActiveJob } from "./active-job.ts";
import { Admission } from "./admission.ts";
import { attachedRuns, isWanted, outliveAttach } from "./attachments.ts";
import { askedAt } from "./background.ts";
import { Cooldowns } from "./cooldowns.ts";
import { noteMark, withMark } from "./leftovers.ts";
import { type Allowance, allowanceUnder, childrenLiveSpend, type Parent, parentsOf } from "./parent-budgets.ts";
import { asSupervisor, HALT } from "./presence.ts";
import { type Assignment, schedule } from "./schedule.ts";
import { Alarm } from "./alarm.ts";

const USUAL_PARALLEL = 4;

export interface SuperviseOptions {
  /** The most agent processes at once. The default is 4, or one per agent that has a harness of its own. */
  maxParallel?: number;
  /** Ends every run, keeping its work and its session. */
  signal?: AbortSignal;
}

/** How a team stood when no run was live and none could start without a person. */
export interface Settled {
  /** No task is open. */
  allDone: boolean;
  /** A signal or `shutdown` ended it. */
  interrupted: boolean;
  /** The limit that ended it, if one did. */
  budget: string | null;
}

/** What one look at the ledger decided. Nothing is acted on until it has been committed. */
interface Round {
  head: number;
  assignments: Assignment[];
  admission: Admission;
  unwanted: ActiveJob[];
  steering: (() => void)[];
  /** Differs whenever landing is worth another try; empty when nothing is approved. */
  landable: string;
  /** The runs in which a person is attached. */
  attached: Pick<Run, "id" | "agent">[];
  /** Whether work waits for one of those seats. */
  awaitsSeat: boolean;
  isHalted: boolean;
  budget: string | null;
  allDone: boolean;
}

class Supervisor {
  readonly #team: Team;
  readonly #options: SuperviseOptions;
  readonly #alarm: Alarm;
  readonly #parents: readonly Parent[];
  readonly #cooldowns = new Cooldowns();
  readonly #jobs = new Set<ActiveJob>();
  readonly #stopLanding = new AbortController();
  /** The tasks that a self-check left as they were, by their time of change then. */
  readonly #unmoved = new Map<string, string>();
  /** The attached runs whose end is being waited for. */
  readonly #attached = new Set<string>();
  #chainLengths = new Map<string, number>();
  #startedAt = 0;
  /** The last ledger record that a round has acted on. */
  #seen = 0;
  #isLanding = false;
  #lastLandable = "";
  #failure: { error: unknown } | undefined;

  constructor(team: Team, options: SuperviseOptions, alarm: Alarm, parents: readonly Parent[]) {
    this.#team = team;
    this.#options = options;
    this.#alarm = alarm;
    this.#parents = parents;
  }

  /** Sleeps between rounds: only an ended job, a ledger write, a freed slot or seat, or a deadline wakes it. */
  async run(): Promise<Settled & { head: number }> {
    while (true) {
      const wasIdle = this.#jobs.size === 0 && !this.#isLanding;
      const round = await allowanceUnder(this.#parents)
        .then((above) => this.#team.write(SYSTEM, (draft) => this.#decide(draft, above))).catch((error) =>
          this.#fail(error)
        );
      const interrupted = !round || round.isHalted || this.#options.signal?.aborted === true;
      if (interrupted || this.#failure) this.#stopAll();
      else this.#act(round);
      const retryAt = interrupted || this.#failure ? Infinity : round.admission.retryAt;
      const awaitsSeat = !interrupted && !this.#failure && round.awaitsSeat;
      if (wasIdle && this.#jobs.size === 0 && !this.#isLanding && retryAt === Infinity && !awaitsSeat) {
        if (this.#failure || !round) throw this.#failure!.error;
        return { allDone: round.allDone, interrupted, budget: round.budget, head: round.head };
      }
      await this.#alarm.wait(retryAt - this.#team.host.now().getTime());
    }
  }

  /** Takes up where the ledger stands. A rate limit outlasts the supervisor that met it. */
  recall(state: State): void {
    this.#seen = state.head.n;
    this.#startedAt = askedAt(this.#team) ?? state.head.n;
    for (const run of state.list(RUNS, { status: "rate-limited", order: "newest", limit: 50 }).reverse()) {
      const agent = findAgent(state, run.agent);
      const choice = agent && harnessOf(state, agent);
      if (choice?.harness === run.harness) this.#cooldowns.note({ ...choice, profile: run.profile ?? undefined }, run);
    }
  }

  #decide(draft: Draft, above: Allowance): Round {
    const jobs = [...this.#jobs];
    const live = jobs.filter((job) => job.phase === "running").map((job) => job.session!.live.spend)
      .reduce(addSpend, childrenLiveSpend(this.#team, draft));
    const isHalted = draft.events({ target: HALT, after: this.#startedAt, limit: 1 }).length > 0;
    const isOverBudget = above.isSpent || spentBudget(draft, live) !== undefined;
    const runs = isOverBudget ? 0 : Math.min(runsLeft(draft), above.runsLeft);
    const promised = jobs.filter((job) => job.awaitsSlot).map((job) => job.provider);
    const admission = new Admission(this.#team, this.#cooldowns, promised, draft, jobs);
    const isEnding = isHalted || this.#failure || this.#options.signal?.aborted;
    const approved = draft.list(TASKS, { status: "review" }).filter(awaitsLanding);
    const ours = jobs.filter((job) => job.phase === "running").map((job) => job.assignment.agent.name);
    const attached = attachedRuns(draft, new Set(ours));
    return {
      head: draft.head.n,
      assignments: isEnding ? [] : this.#schedule(draft, admission, runs),
      admission,
      unwanted: isOverBudget
        ? jobs.filter((job) => job.phase !== "closing" || !job.isWanted(draft))
        : this.#overtaken(draft),
      steering: hasUnanswered(draft) ? jobs.map((job) => job.steering(draft)) : [],
      landable: approved.map(({ ref, updated }) => `${ref} ${updated} ${draft.count(TASKS, { status: "done" })}`)
        .join(),
      attached,
      awaitsSeat: runs > 0 && attached.some(({ agent }) => isWanted(draft, agent)),
      isHalted,
      budget: budgetStop(draft, live) ?? above.stop?.reason ?? null,
      allDone: draft.count(TASKS, { status: OPEN }) === 0,
    };
  }

  /** The jobs that the records since the last round have made pointless. A task's own steps concern only its job. */
  #overtaken(state: State): ActiveJob[] {
    const events = state.events({ after: this.#seen });
    const concernsAll = events.some(({ action }) => !/^(task|run|selfcheck|review|pr|branch|check)\b/.test(action));
    const targets = new Set<string | undefined>(events.map(({ target }) => target));
    return [...this.#jobs].filter((job) =>
      (concernsAll || targets.has(job.assignment.task?.ref)) && !job.isWanted(state)
    );
  }

  #schedule(draft: Draft, admission: Admission, runs: number): Assignment[] {
    const jobs = [...this.#jobs];
    const preparing = jobs.filter((job) => job.phase === "preparing").length;
    const launched = jobs.filter((job) => job.phase !== "closing").length;
    const most = this.#options.maxParallel ??
      Math.max(USUAL_PARALLEL, draft.list(AGENTS).filter((agent) => agent.harness).length);
    const taken = new Set(jobs.map((job) => job.assignment.task?.ref));
    // A person who is attached to an agent has a run that is no job of ours.
    const running = draft.pick(RUNS, ["agent"], { status: "running" }).map((run) => run.agent);
    return schedule(draft, {
      busyAgents: new Set([...running, ...jobs.map((job) => job.assignment.agent.name)]),
      isTaken: (task) =>
        taken.has(task.ref) || (task.status === "selfcheck" && this.#unmoved.get(task.ref) === task.updated),
      places: Math.min(most - launched, runs - preparing),
      mostAgents: most,
      admit: (agent, choice) => admission.admit(agent, choice),
      chainLength: (task) => this.#chainLength(draft, task),
    });
  }

  /** Finishing a task shortens no chain that lies ahead, so the lengths hold until tasks are added. */
  #chainLength(state: State, task: Task): number {
    if (!this.#chainLengths.has(task.ref)) {
      this.#chainLengths = chainLengths(state.pick(TASKS, ["ref", "status", "deps"], { status: OPEN }));
    }
    const length = this.#chainLengths.get(task.ref) ?? 1;
    this.#chainLengths.set(task.ref, length);
    return length;
  }

  #act({ head, assignments, admission, unwanted, steering, landable, attached }: Round): void {
    this.#seen = head;
    for (const job of unwanted) job.stop();
    for (const steer of steering) steer();
    for (const run of attached.filter(({ id }) => !this.#attached.has(id))) {
      this.#attached.add(run.id);
      this.#track(outliveAttach(this.#team, run), () => this.#attached.delete(run.id));
    }
    for (const assignment of assignments) {
      this.#start(assignment, admission.providerOf(assignment.agent, assignment.choice));
    }
    if (this.#isLanding || landable === this.#lastLandable) return;
    this.#lastLandable = landable;
    if (landable === "") return;
    this.#isLanding = true;
    this.#track(landQueue(this.#team, SYSTEM, { signal: this.#stopLanding.signal }), () => this.#isLanding = false);
  }

  #start(assignment: Assignment, provider: string): void {
    const job = new ActiveJob(this.#team, assignment, provider, {
      changed: () => this.#alarm.ring(),
      ended: ({ choice }, run) => this.#cooldowns.note(choice, run),
    });
    this.#jobs.add(job);
    this.#track(job.perform(), () => {
      this.#jobs.delete(job);
      if (assignment.job === "submit" && !job.wasStopped) {
        this.#unmoved.set(assignment.task.ref, assignment.task.updated);
      }
    });
  }

  #track(work: Promise<unknown>, onEnd: () => void): void {
    work.catch((error) => this.#stopLanding.signal.aborted || this.#fail(error)).finally(() => {
      onEnd();
      this.#alarm.ring();
    });
  }

  /** An error that no task can be blocked with ends the supervisor, but only after its processes. */
  #fail(error: unknown): undefined {
    this.#failure ??= { error };
  }

  #stopAll(): void {
    this.#stopLanding.abort();
    for (const job of this.#jobs) job.stop();
  }
}

/**
 * Launches the team's agents on whatever can be worked on, reviewed or landed, until the team settles.
 * If another process supervises the team, it waits for that one first.
 */
export async function supervise(team: Team, options: SuperviseOptions = {}): Promise<Settled> {
  using alarm = new Alarm(options.signal);
  const parents = await parentsOf(team);
  for (const { paths } of [team, ...parents.map((parent) => parent.team)]) {
    alarm.watch(paths.folder, basename(paths.ledger));
  }
  alarm.watch(slotsFolder(team));
  const mark = crypto.randomUUID();
  const supervisor = new Supervisor(withMark(team, mark), options, alarm, parents);
  await team.read((state) => supervisor.recall(state));
  while (true) {
    const turn = await asSupervisor(team, async () => {
      using _mark = noteMark(team, mark);
      return await supervisor.run();
    }, options.signal);
    if (!turn) return { allDone: false, interrupted: true, budget: null };
    const { head, ...settled } = turn;
    // Whoever wrote while we were leaving may have seen us still there, and started no other supervisor.
    if (settled.interrupted || await team.read((state) => state.head.n) === head) return settled;
  }
}
