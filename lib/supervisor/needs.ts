import { hasUnanswered, openQuestions } from "../engine/message.ts";
import { launchableAgents, nextStep } from "../engine/next-step.ts";
import { OVERRIDES } from "../engine/override.ts";
import { PULL_REQUESTS } from "../engine/pull-request.ts";
import { possibleReviewers, reviewersGaveUp } from "../engine/reviewers.ts";
import type { Agent } from "../engine/roster.ts";
import { budgetStop } from "../engine/run-record.ts";
import type { State } from "../engine/state.ts";
import { awaitsLanding, OPEN, type Task, TASKS } from "../engine/task.ts";
import type { Allowance } from "./parent-budgets.ts";

/** Something that only a person can move on. */
export interface Need {
  kind: "question" | "blocked" | "review" | "landing" | "override" | "budget" | "harness";
  /** The task, agent or record that it is about. */
  subject: string;
  message: string;
  /** The command that deals with it. */
  command: string;
}

const LOOKED_AT = 200;

function inReview(state: State, crew: readonly Agent[], task: Task): Need[] {
  const { ref: subject, role, id } = task;
  if (awaitsLanding(task)) {
    const message = task.pr && state.get(PULL_REQUESTS, task.pr)?.waiting;
    return message ? [{ kind: "landing", subject, message, command: "teamwork pr merge --all" }] : [];
  }
  const gaveUp = reviewersGaveUp(state, task);
  if (task.reviewClaim || (!gaveUp && possibleReviewers(state, crew, task).length > 0)) return [];
  const message = `${task.title}: ${gaveUp ? "three reviews gave no usable verdict" : "no reviewer can be launched"}`;
  const command = `teamwork review ${role} ${id} --by user --result pass --evidence "what you checked"`;
  return [{ kind: "review", subject, message, command }];
}

/** The open tasks that wait for a dropped one. */
function stranded(state: State, crew: readonly Agent[]): Need[] {
  const dropped = state.list(TASKS, { status: "dropped", order: "newest", limit: LOOKED_AT });
  return dropped.flatMap(({ ref }) =>
    state.dependants(ref).slice(0, LOOKED_AT).map((dependant) => state.get(TASKS, dependant)!)
      .filter(({ status }) => OPEN.includes(status))
      .map((task): Need => ({
        kind: "blocked",
        subject: task.ref,
        message: `it waits for ${ref}, which was dropped`,
        command: nextStep(state, crew, task),
      }))
  );
}

function budgetNeeds(state: State, inherited: Allowance["stop"]): Need[] {
  const hasTasks = state.count(TASKS, { status: OPEN }) > 0;
  const raise = "teamwork start --budget-usd N --budget-tokens N --max-runs N";
  if (inherited && (hasTasks || hasUnanswered(state))) {
    const command = `${raise} --team ${inherited.team}`;
    return [{ kind: "budget", subject: "team", message: inherited.reason, command }];
  }
  const message = hasTasks && budgetStop(state);
  return message ? [{ kind: "budget", subject: "team", message, command: raise }] : [];
}

/** What waits for a person, most urgent first. `inherited` is the spent budget of a team above. */
export function needsOf(state: State, agents: readonly Agent[], inherited?: Allowance["stop"]): Need[] {
  const crew = launchableAgents(state, agents);
  const tasks = (status: string): Task[] => state.list(TASKS, { status, order: "priority", limit: LOOKED_AT });
  return [
    ...openQuestions(state).map(({ from, text }): Need => (
      { kind: "question", subject: from, message: text, command: `teamwork send ${from} "your answer"` }
    )),
    ...budgetNeeds(state, inherited),
    ...tasks("blocked").map(({ ref, role, id, title, feedback }): Need => ({
      kind: "blocked",
      subject: ref,
      message: feedback ?? title,
      command: `teamwork task set ${role} ${id} --status todo`,
    })),
    ...stranded(state, crew),
    ...tasks("review").flatMap((task) => inReview(state, crew, task)),
    ...state.list(OVERRIDES, { status: "unaccepted", limit: LOOKED_AT }).map(({ id, agent, gate, reason }): Need => ({
      kind: "override",
      subject: id,
      message: `${agent} forced past "${gate}": ${reason}`,
      command: `teamwork audit --accept ${id}`,
    })),
  ];
}
