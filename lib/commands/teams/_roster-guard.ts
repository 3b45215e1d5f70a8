import { Refusal } from "../../engine/refusal.ts";
import { AGENTS } from "../../engine/roster.ts";
import type { State } from "../../engine/state.ts";
import { ownTask } from "../../engine/own-task.ts";

const MOST_ALIKE = 2;

/** Refuses a third teammate on one of several installed harnesses, unless its brief says why it must be that one. */
export function guardRoster(state: State, harness: string, brief: string, installed: readonly string[]): void {
  const others = installed.filter((name) => name !== harness);
  if (!installed.includes(harness) || others.length === 0 || /single-harness:[ \t]*\S/i.test(brief)) return;
  const alike = state.list(AGENTS).filter((agent) => agent.harness?.harness === harness && ownTask(state, agent.name));
  if (alike.length < MOST_ALIKE) return;
  throw new Refusal(
    "roster-guard",
    `${alike.length} teammates are on ${harness} already, and agents of one kind share their blind spots`,
    `Use ${others.join(" or ")}, or put a line in the brief: single-harness: REASON`,
  );
}
