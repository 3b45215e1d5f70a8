import { type Policy, policyOf } from "./policy.ts";
import type { State } from "./state.ts";
import { isSelfchecked, mustLand, type Task } from "./task.ts";

/** The commands that are given, each once. */
export function distinctCommands(commands: readonly (string | null)[]): string[] {
  return [...new Set(commands.filter((command) => command !== null))];
}

/** The team's check on a merged tree. */
export function landingCheck({ check, quickCheck }: Policy): string | null {
  return check ?? quickCheck;
}

/** The team's part of a task's self-check. The quick check stands in only where a landing will run the full one. */
export function teamCheckOf(state: State, task: Task): string | null {
  const policy = policyOf(state);
  if (task.checkout === "none") return null;
  return mustLand(task) ? policy.quickCheck ?? policy.check : landingCheck(policy);
}

/** The commands of a task's self-check, its own first. */
export function checksOf(state: State, task: Task): string[] {
  return distinctCommands([task.check, teamCheckOf(state, task)]);
}

/** The task's checks that its self-check did not run, because they were set after it. */
export function unrunChecks(state: State, task: Task): string[] {
  const evidence = isSelfchecked(task) ? task.selfcheck!.evidence : [];
  return checksOf(state, task).filter((command) =>
    !evidence.some((one) => one.kind === "executed" && one.command === command)
  );
}
