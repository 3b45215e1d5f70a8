import { type Agent, ROLES } from "./roster.ts";
import { RUNS } from "./run.ts";
import type { State } from "./state.ts";
import { isAuthor, type Task } from "./task.ts";

/** How many reviews of one submission may end without a verdict before a person is needed. */
const MOST_REVIEWS = 3;

/** Whether launched reviewers have failed too often to give this submission a verdict. */
export function reviewersGaveUp(state: State, task: Task): boolean {
  const runs = state.list(RUNS, {
    task: task.ref,
    status: ["completed", "failed"],
    order: "newest",
    limit: MOST_REVIEWS,
  });
  return runs.filter((run) => run.job === "review" && run.started >= (task.selfcheck?.at ?? "")).length >= MOST_REVIEWS;
}

/** The agents that may review a task: its non-authors among the reviewers, or among all if the team has no reviewer. */
export function possibleReviewers(state: State, agents: readonly Agent[], task: Task): Agent[] {
  const hasReviewers = state.get(ROLES, "reviewer") !== undefined;
  return agents.filter(({ name, role }) => (role === "reviewer" || !hasReviewers) && !isAuthor(task, { name, role }));
}
