import type { HarnessChoice } from "../../engine/harness-choice.ts";
import { type Agent, AGENTS, enrolAnother } from "../../engine/roster.ts";
import { harnessOf, setHarness } from "../../engine/staffing.ts";
import type { Draft, State } from "../../engine/state.ts";

/** An agent that can be launched, and how. */
export interface Member {
  agent: Agent;
  choice: HarnessChoice;
}

/** The agents that can be launched. Those of the preferred roles come first, in that order. */
export function crewOf(state: State, preferred: readonly string[] = []): Member[] {
  const rank = ({ agent }: Member): number => [...preferred, agent.role].indexOf(agent.role);
  return state.list(AGENTS).flatMap((agent) => {
    const choice = harnessOf(state, agent);
    return choice && !agent.stopped ? [{ agent, choice }] : [];
  }).sort((a, b) => rank(a) - rank(b));
}

/** Has the first harness plan and write, and the others review, so that no model judges its own kind's work. */
export function staff(draft: Draft, [first, second, ...others]: readonly HarnessChoice[]): void {
  setHarness(draft, "all", first);
  if (second) setHarness(draft, "reviewer", second);
  others.forEach((choice, index) => {
    const reviewer = draft.list(AGENTS, { role: "reviewer" })[index + 1] ?? enrolAnother(draft, "reviewer");
    setHarness(draft, reviewer.name, choice);
  });
}
