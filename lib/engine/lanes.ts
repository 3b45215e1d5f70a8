import { ownershipOverlaps } from "./ownership.ts";
import { reviewHolder } from "./review-claim.ts";
import type { Agent } from "./roster.ts";
import type { State } from "./state.ts";
import { awaitsVerdict, type Task, TASKS, UNDER_WAY } from "./task.ts";

/** How many deliverables a lane holds at once: one in review, and the next in progress. */
const LANE_WIP = 2;

/** The tasks that are claimed and not finished, best first. */
export function activeTasks(state: State): Task[] {
  return state.list(TASKS, { status: UNDER_WAY, order: "priority" });
}

/** Of the active tasks, those that the agent is working on or reviewing right now. */
export function inHand(active: readonly Task[], agent: string, now: string): Task[] {
  return active.filter((task) =>
    task.status === "review" ? awaitsVerdict(task) && reviewHolder(task, now) === agent : task.claimedBy === agent
  );
}

/** How many more deliverables an agent may take. A reviewer takes one at a time; approved work no longer counts. */
export function laneRoom(active: readonly Task[], { name, role }: Pick<Agent, "name" | "role">, now: string): number {
  const held = inHand(active, name, now).length;
  if (role === "reviewer") return Math.max(0, 1 - held);
  const submitted = active.filter((task) => task.claimedBy === name && awaitsVerdict(task)).length;
  return Math.max(0, LANE_WIP - held - submitted);
}

/** Of the active tasks, those that need a reviewer and have none. */
export function unclaimedReviews(active: readonly Task[], now: string): Task[] {
  return active.filter((task) => awaitsVerdict(task) && reviewHolder(task, now) === null);
}

/** Whether a task owns paths that one of the others does, and was not told to start on that one's branch. */
export function collides(task: Task, others: readonly Task[]): boolean {
  return task.owns.length > 0 &&
    others.some(({ ref, owns }) =>
      owns.length > 0 && !task.deps.some((dep) => dep.task === ref) && ownershipOverlaps(task.owns, owns)
    );
}
