import { formatDependency } from "./dependencies.ts";
import { possibleReviewers, reviewersGaveUp } from "./reviewers.ts";
import { type Agent, AGENTS } from "./roster.ts";
import { harnessOf } from "./staffing.ts";
import type { State } from "./state.ts";
import { awaitsLanding, awaitsVerdict, isSelfchecked, mustLand, type Task, TASKS } from "./task.ts";

/** The agents that the supervisor may launch. */
export function launchableAgents(state: State, agents: readonly Agent[] = state.list(AGENTS)): Agent[] {
  return agents.filter((agent) => !agent.stopped && harnessOf(state, agent));
}

/** The prerequisites that were dropped or removed, and so will never be done. */
export function lostPrerequisites(state: State, { deps }: Task): string[] {
  return deps.map(({ task }) => task).filter((ref) => (state.get(TASKS, ref)?.status ?? "dropped") === "dropped");
}

function isSupervised(state: State, crew: readonly Agent[], task: Task): boolean {
  if (task.status === "review" && !isSelfchecked(task)) return false;
  if (awaitsLanding(task)) return crew.length > 0;
  if (awaitsVerdict(task)) return possibleReviewers(state, crew, task).length > 0 && !reviewersGaveUp(state, task);
  const isForAnyone = task.status === "todo" && [null, task.role].includes(task.claimedBy);
  return crew.some(({ name, role }) => isForAnyone ? role === task.role : name === task.claimedBy);
}

/** The command that moves an open task on. `crew` are the launchable agents. A branch that `hasMoved` is checked again. */
export function nextStep(state: State, crew: readonly Agent[], task: Task, hasMoved = false): string {
  const { ref, role, id, status, claimedBy } = task;
  const set = `teamwork task set ${role} ${id}`;
  const lost = lostPrerequisites(state, task);
  if (lost.length > 0) {
    return `${set} --deps "${task.deps.filter((dep) => !lost.includes(dep.task)).map(formatDependency)}"`;
  }
  if (status === "blocked") return `${set} --status todo`;
  if (isSupervised(state, crew, task)) return "teamwork start";
  if (status === "todo") {
    return claimedBy === "user" ? `${set} --status doing` : `teamwork task next ${claimedBy ?? role}`;
  }
  if (status !== "review" || !isSelfchecked(task) || hasMoved) {
    const holder = claimedBy === null || claimedBy === role ? "" : ` --by ${claimedBy}`;
    return `teamwork selfcheck ${role} ${id}${holder} --note "what you read" --test "what you ran"`;
  }
  if (mustLand(task) && task.pr === null) return `teamwork pr open --agent ${claimedBy ?? role} --task ${ref}`;
  if (awaitsLanding(task)) return `teamwork pr merge ${task.pr ? `--pr ${ref}` : "--all"}`;
  return `teamwork review ${role} ${id} --by REVIEWER --result pass --evidence "what shows it"`;
}
