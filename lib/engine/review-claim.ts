import { type Actor, refuseLaunched, resolveActor } from "./actor.ts";
import { refuseUnlessForced } from "./override.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { AGENTS, findAgent } from "./roster.ts";
import type { Draft, State } from "./state.ts";
import { awaitsVerdict, changeTask, isAuthor, type Task } from "./task.ts";
import { sample } from "./text.ts";

/** How long a review claim lasts. */
const REVIEW_LEASE_MINUTES = 90;

/** Why this actor may not judge or merge the task, if it may not. With no reviewer on the team, any agent may. */
export function reviewerRefusal(state: State, task: Task, actor: Actor, exitCode?: number): Refusal | undefined {
  const reviewers = state.list(AGENTS, { role: "reviewer", limit: 8 }).map(({ name }) => name);
  const names = [...reviewers, "user"].filter((name) => !task.authors.includes(name));
  const hint = `Name who does it with --by${names.length > 0 ? `: ${sample(names)}` : ""}.`;
  const refusal = (code: string, message: string): Refusal => new Refusal(code, message, hint, exitCode);
  if (isAuthor(task, actor)) return refusal("own-work", `${actor.name} is an author of ${task.ref}`);
  if (actor.role === "user") return undefined;
  if (actor.isPool) return refusal("ambiguous-agent", `the ${actor.role} role has several agents`);
  const isQualified = reviewers.length > 0 ? actor.role === "reviewer" : findAgent(state, actor.name);
  return isQualified ? undefined : refusal("not-a-reviewer", `${actor.name} is not a reviewer`);
}

/** Who holds the task's review claim, unless it has run out. */
export function reviewHolder({ reviewClaim }: Task, now: string): string | null {
  const isLive = reviewClaim && Date.parse(now) - Date.parse(reviewClaim.at) < REVIEW_LEASE_MINUTES * 60_000;
  return isLive ? reviewClaim.by : null;
}

/** Reserves a task's review for one reviewer, or renews that reviewer's claim. */
export function claimReview(draft: Draft, task: Task, reviewer: string): Task {
  const actor = resolveActor(draft, { by: reviewer });
  const refusal = reviewerRefusal(draft, task, actor, EXIT.gate);
  if (refusal) throw refusal;
  const hint = "See what waits with: teamwork review --queue";
  if (!awaitsVerdict(task)) throw new Refusal("not-in-review", `${task.ref} awaits no verdict`, hint, EXIT.gate);
  const holder = reviewHolder(task, draft.now) ?? actor.name;
  if (holder !== actor.name) throw new Refusal("claimed", `${holder} is reviewing ${task.ref}`, hint, EXIT.gate);
  const detail = `claimed for review by ${holder} (lease ${REVIEW_LEASE_MINUTES}m)`;
  return changeTask(draft, task, { action: "review.claim", detail }, { reviewClaim: { by: holder, at: draft.now } });
}

/** Gives up a review claim. */
export function releaseReview(draft: Draft, task: Task, force?: string): Task {
  const holder = reviewHolder(task, draft.now);
  if (holder && ![holder, "user", "system"].includes(draft.actor.name)) {
    refuseLaunched(draft.actor, "release another's claim");
    const message = `${holder} holds the review of ${task.ref}`;
    refuseUnlessForced(draft, force, task.ref, new Refusal("claimed", message, "Ask them, or use --force.", EXIT.gate));
  }
  if (!task.reviewClaim) return task;
  const detail = `released by ${draft.actor.name}`;
  return changeTask(draft, task, { action: "review.release", detail }, { reviewClaim: null });
}
