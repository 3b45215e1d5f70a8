import type { HarnessChoice } from "../engine/harness-choice.ts";
import { collides, laneRoom } from "../engine/lanes.ts";
import { hasUnanswered, openQuestions, unanswered } from "../engine/message.ts";
import { reopenForMail } from "../engine/own-task.ts";
import { claimReview, reviewHolder } from "../engine/review-claim.ts";
import { possibleReviewers, reviewersGaveUp } from "../engine/reviewers.ts";
import { type Agent, AGENTS, enrolAnother, ROLES } from "../engine/roster.ts";
import { harnessOf, roleHarness } from "../engine/staffing.ts";
import type { Draft } from "../engine/state.ts";
import { claimTask } from "../engine/task-claim.ts";
import { awaitsVerdict, type Task, TASKS, UNDER_WAY } from "../engine/task.ts";
import { isFor } from "./agent-run.ts";

/** A job for an agent. `submit` launches nobody: it commits and checks work whose run has ended. */
export type Assignment =
  & { agent: Agent; choice: HarnessChoice }
  & ({ job: "work" | "review" | "submit"; task: Task } | { job: "message"; task?: undefined });

/** What the scheduler must know that is not in the ledger. */
export interface Capacity {
  busyAgents: ReadonlySet<string>;
  /** Whether a job has the task, or has just failed to move it. */
  isTaken(task: Task): boolean;
  /** How many more processes may start. */
  places: number;
  /** The most agents that a role grows to. */
  mostAgents: number;
  /** Reserves the account and provider slot for a run, and gives the choice to launch with, if both are free. */
  admit(agent: Pick<Agent, "name" | "role">, choice: HarnessChoice): HarnessChoice | undefined;
  /** The length of the longest chain of open tasks that starts at this one. */
  chainLength(task: Task): number;
}

/** How many of a role's best ready tasks are weighed against each other. */
const READY_WINDOW = 500;

class Scheduler {
  readonly assignments: Assignment[] = [];
  readonly #draft: Draft;
  readonly #capacity: Capacity;
  readonly #all: Agent[];
  /** The agents that may be launched, with their harnesses. */
  readonly #crew = new Map<string, { agent: Agent; choice: HarnessChoice }>();
  readonly #busy: Set<string>;
  readonly #active: Task[];
  #places: number;

  constructor(draft: Draft, capacity: Capacity) {
    this.#draft = draft;
    this.#capacity = capacity;
    this.#all = draft.list(AGENTS);
    for (const agent of this.#all) {
      const choice = harnessOf(draft, agent);
      if (choice && !agent.stopped) this.#crew.set(agent.name, { agent, choice });
    }
    this.#busy = new Set(capacity.busyAgents);
    this.#active = draft.list(TASKS, { status: UNDER_WAY, order: "priority" });
    this.#places = capacity.places;
  }

  /** Work that is nearly done goes before work that has not begun. */
  schedule(): void {
    const unattended = this.#active.filter((task) => !this.#capacity.isTaken(task));
    const asking = new Set(openQuestions(this.#draft).map((question) => question.task));
    for (const task of unattended) {
      const holder = this.#crew.get(task.claimedBy ?? "");
      if (task.status === "selfcheck" && holder && !this.#busy.has(holder.agent.name)) {
        this.#busy.add(holder.agent.name);
        this.assignments.push({ ...holder, job: "submit", task });
      } else if (task.status === "doing" && holder && !asking.has(task.ref)) {
        const admitted = this.#admit(holder.agent);
        if (admitted) this.assignments.push({ ...admitted, job: "work", task });
      } else if (awaitsVerdict(task)) {
        this.#review(task);
      }
    }
    if (hasUnanswered(this.#draft)) this.#answerMessages();
    this.#claimReadyTasks();
  }

  #admit(agent: Agent): Pick<Assignment, "agent" | "choice"> | undefined {
    const member = this.#crew.get(agent.name);
    if (!member || this.#places <= 0 || this.#busy.has(agent.name)) return undefined;
    const choice = this.#capacity.admit(agent, member.choice);
    if (!choice) return undefined;
    this.#places--;
    this.#busy.add(agent.name);
    return { agent, choice };
  }

  #admitAny(agents: readonly Agent[]): Pick<Assignment, "agent" | "choice"> | undefined {
    for (const agent of agents) {
      const admitted = this.#admit(agent);
      if (admitted) return admitted;
    }
  }

  /** Adds an agent to a role whose work outgrows it. A role in which a person stopped someone does not grow. */
  #grow(role: string): Pick<Assignment, "agent" | "choice"> | undefined {
    const usual = roleHarness(this.#draft, role);
    const members = this.#all.filter((agent) => agent.role === role);
    const mayGrow = members.length < this.#capacity.mostAgents && !members.some((agent) => agent.stopped);
    const choice = usual && mayGrow && this.#places > 0 && this.#capacity.admit({ name: "", role }, usual);
    if (!choice) return undefined;
    const agent = enrolAnother(this.#draft, role);
    this.#all.push(agent);
    this.#places--;
    this.#busy.add(agent.name);
    return { agent, choice };
  }

  #review(task: Task): void {
    const draft = this.#draft;
    const claimant = reviewHolder(task, draft.now);
    if (this.#places <= 0 || (claimant && !this.#crew.has(claimant)) || reviewersGaveUp(draft, task)) return;
    const harnessName = ({ name }: Agent): string => this.#crew.get(name)!.choice.harness;
    const authorHarness = this.#crew.get(task.claimedBy ?? "")?.choice.harness;
    const possible = possibleReviewers(draft, [...this.#crew.values()].map(({ agent }) => agent), task);
    const elsewhere = possible.filter((agent) => harnessName(agent) !== authorHarness);
    const newReviewerFits = elsewhere.length === 0 || roleHarness(draft, "reviewer")?.harness !== authorHarness;
    const admitted = this.#admitAny(elsewhere.length > 0 ? elsewhere : possible) ??
      (newReviewerFits && draft.get(ROLES, "reviewer") ? this.#grow("reviewer") : undefined);
    if (!admitted) return;
    // A launched reviewer's claim with no job behind it is what a crash left.
    const claimed = claimReview(draft, { ...task, reviewClaim: null }, admitted.agent.name);
    this.assignments.push({ ...admitted, job: "review", task: claimed });
  }

  #answerMessages(): void {
    for (const { agent } of this.#crew.values()) {
      if (this.#places <= 0 || this.#busy.has(agent.name)) continue;
      const mail = unanswered(this.#draft, agent.name);
      const isWanted = mail.some((message) => message.wakes && isFor(this.#draft, message, "message", undefined));
      const admitted = isWanted && this.#admit(agent);
      if (!admitted) continue;
      const task = reopenForMail(this.#draft, agent.name, mail);
      this.assignments.push(task ? { ...admitted, job: "work", task } : { ...admitted, job: "message" });
    }
  }

  #claimReadyTasks(): void {
    if (this.#places <= 0) return;
    const roles = new Set([...this.#crew.values()].map(({ agent }) => agent.role));
    const { chainLength } = this.#capacity;
    const ready = [...roles]
      .flatMap((role) => this.#draft.list(TASKS, { role, ready: true, order: "priority", limit: READY_WINDOW }))
      .sort((a, b) => a.priority === b.priority ? chainLength(b) - chainLength(a) : a.priority < b.priority ? -1 : 1);
    const exhausted = new Set<string>();
    for (const task of ready) {
      if (this.#places <= 0) return;
      const isForAnyone = task.claimedBy === null || (task.claimedBy === task.role && !this.#crew.has(task.role));
      if ((isForAnyone && exhausted.has(task.role)) || this.#capacity.isTaken(task) || collides(task, this.#active)) {
        continue;
      }
      const lanes = this.#all.filter(({ name, role }) =>
        !this.#busy.has(name) && (isForAnyone ? role === task.role : name === task.claimedBy)
      );
      const admitted = this.#admitAny(lanes.filter((agent) => laneRoom(this.#active, agent, this.#draft.now) > 0)) ??
        (isForAnyone ? this.#grow(task.role) : undefined);
      if (!admitted && isForAnyone) exhausted.add(task.role);
      if (!admitted) continue;
      const claimed = claimTask(this.#draft, task, admitted.agent.name);
      this.#active.push(claimed);
      this.assignments.push({ ...admitted, job: "work", task: claimed });
    }
  }
}

/** Decides who does what next, and records the claims. No model has a say. */
export function schedule(draft: Draft, capacity: Capacity): Assignment[] {
  const scheduler = new Scheduler(draft, capacity);
  scheduler.schedule();
  return scheduler.assignments;
}
