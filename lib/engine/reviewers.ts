import { type Agent, ROLES } from "./roster.ts";
import { type Run, RUNS } from "./run.ts";
import type { State } from "./state.ts";
import { isAuthor, type Task } from "./task.ts";

/** How many reviews of one submission may end without a verdict before a person is needed. */
const MOST_REVIEWS = 3;

/** The review runs that began after the task's last self-check. The ledger's order says so, as clocks can jump. */
export function reviewsOfSubmission(state: State, { ref }: Task): Run[] {
  const [submission] = state.events({ target: ref, actionPrefix: "selfcheck", limit: 1 });
  const limit = state.events({ target: ref, actionPrefix: "run.start", after: submission?.n }).length;
  return limit === 0
    ? []
    : state.list(RUNS, { task: ref, order: "newest", limit }).filter(({ job }) => job === "review");
}

/** Whether launched reviewers have failed too often to give this submission a verdict. */
export function reviewersGaveUp(state: State, task: Task): boolean {
  const ended = reviewsOfSubmission(state, task).filter(({ status }) => status === "completed" || status === "failed");
  return ended.length >= MOST_REVIEWS;
}

/** The agents that may review a task: its non-authors among the reviewers, or among all if the team has no reviewer. */
export function possibleReviewers(state: State, agents: readonly Agent[], task: Task): Agent[] {
  const hasReviewers = state.get(ROLES, "reviewer") !== undefined;
  return agents.filter(({ name, role }) => (role === "reviewer" || !hasReviewers) && !isAuthor(task, { name, role }));
}
