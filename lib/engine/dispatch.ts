import { activeTasks, collides, inHand, laneRoom, unclaimedReviews } from "./lanes.ts";
import { claimReview } from "./review-claim.ts";
import { type Agent, AGENTS, ROLES } from "./roster.ts";
import type { Draft, State } from "./state.ts";
import { claimableTasks, claimTask } from "./task-claim.ts";
import { isAuthor, type Task, TASKS } from "./task.ts";

const SILENT_MS = 86_400_000;
/** How far down a queue to look for a task that touches nobody else's paths. */
const LOOK_AHEAD = 50;

/** What dispatching must know of the slots, which are not in the ledger. */
export interface SlotView {
  holds(agent: string): boolean;
  providerOf(agent: Pick<Agent, "name" | "role">): string;
  free(provider: string): number;
}

/** One deliverable for one agent. */
export interface Dispatch {
  agent: string;
  job: "work" | "review";
  task: Task;
}

/** Hands out free slots on paper, and says how many of those wanted it could give. */
function slotCounter(slots: SlotView): (provider: string, wanted?: number) => number {
  const left = new Map<string, number>();
  return (provider, wanted = 1) => {
    const free = left.get(provider) ?? slots.free(provider);
    const taken = Math.min(free, wanted);
    left.set(provider, free - taken);
    return taken;
  };
}

/**
 * Who should take what, until each lane is full. Lanes take turns, the emptiest first, so that work spreads out.
 * A lane that holds no slot gets work only while its provider has one free; `waiting` names those that got none.
 */
export function planDispatch(state: State, slots: SlotView): { plan: Dispatch[]; waiting: string[] } {
  const active = activeTasks(state);
  const reviews = unclaimedReviews(active, state.now);
  const takeSlot = slotCounter(slots);
  const plan: Dispatch[] = [];
  const waiting: string[] = [];
  const planned = new Set<string>();

  const nextFor = (agent: Agent): Dispatch | undefined => {
    const review = agent.role === "reviewer" &&
      reviews.find((task) => !planned.has(task.ref) && !isAuthor(task, agent));
    if (review) return { agent: agent.name, job: "review", task: review };
    const underWay = [...active, ...plan.map(({ task }) => task)];
    const task = claimableTasks(state, agent.role, agent.name, planned.size + LOOK_AHEAD)
      .find((task) => !planned.has(task.ref) && !collides(task, underWay));
    return task && { agent: agent.name, job: "work", task };
  };

  const lanes = state.list(AGENTS).filter((agent) => !agent.stopped)
    .map((agent) => ({ agent, room: laneRoom(active, agent, state.now), hasSlot: slots.holds(agent.name) }));
  // Reviews go before new work, so that what is nearly done gets the slots.
  const turn = ({ agent, room }: (typeof lanes)[number]): number => agent.role === "reviewer" ? Infinity : room;
  for (let open = lanes; (open = open.filter((lane) => lane.room > 0)).length > 0;) {
    const lane = open.reduce((best, other) => turn(other) > turn(best) ? other : best);
    const next = nextFor(lane.agent);
    lane.hasSlot ||= next !== undefined && takeSlot(slots.providerOf(lane.agent)) > 0;
    lane.room = next && lane.hasSlot ? lane.room - 1 : 0;
    if (next && lane.hasSlot) {
      plan.push(next);
      planned.add(next.task.ref);
    } else if (next) waiting.push(lane.agent.name);
  }
  return { plan, waiting };
}

/** Makes the claims of a plan. */
export function commitDispatch(draft: Draft, plan: readonly Dispatch[]): Dispatch[] {
  return plan.map(({ agent, job, task }) => (
    { agent, job, task: (job === "review" ? claimReview : claimTask)(draft, task, agent) }
  ));
}

/** The agents that have nothing in hand and no slot, and the claims that have been silent for a day without one. */
export function idleness(state: State, slots: SlotView): { idle: string[]; silent: Task[] } {
  const active = activeTasks(state);
  return {
    idle: state.list(AGENTS).filter(({ name, stopped }) =>
      !stopped && !slots.holds(name) && inHand(active, name, state.now).length === 0
    ).map((agent) => agent.name),
    silent: active.filter(({ status, claimedBy, updated }) =>
      status !== "review" && !slots.holds(claimedBy ?? "") && Date.parse(state.now) - Date.parse(updated) >= SILENT_MS
    ),
  };
}

/** A role's work that could start now. */
export interface ReadyWork {
  role: string;
  provider: string;
  /** Ready tasks, and for the reviewer, unclaimed reviews. */
  ready: number;
  /** How many of those the free slots allow at once. */
  start: number;
}

/** The roles that have work ready. */
export function readyWork(state: State, slots: SlotView): ReadyWork[] {
  const reviews = unclaimedReviews(activeTasks(state), state.now).length;
  const takeSlots = slotCounter(slots);
  return state.list(ROLES).map(({ name }) => name)
    .sort((a, b) => Number(b === "reviewer") - Number(a === "reviewer"))
    .flatMap((role) => {
      const ready = state.count(TASKS, { role, ready: true }) + (role === "reviewer" ? reviews : 0);
      const provider = slots.providerOf({ name: role, role });
      return ready === 0 ? [] : [{ role, provider, ready, start: takeSlots(provider, ready) }];
    });
}
