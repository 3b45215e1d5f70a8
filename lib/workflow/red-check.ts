import { outputTail, runChecks } from "../checks/run-checks.ts";
import { describeEvidence, type Executed } from "../engine/evidence.ts";
import type { Team } from "../store/team.ts";

/** The run that did not pass, if there is one. */
export function firstRed(runs: readonly Executed[]): Executed | undefined {
  return runs.find(({ outcome }) => outcome !== "pass");
}

/** A red run with the end of its output. */
export async function describeRed(team: Team, red: Executed): Promise<string> {
  return `${describeEvidence(red)}\n${await outputTail(team, red)}`.trimEnd();
}

/** Runs one command at a commit, and returns the run if it is red. */
export async function redAt(
  team: Team,
  command: string,
  commit: string,
  signal?: AbortSignal,
): Promise<Executed | undefined> {
  return firstRed(await runChecks(team, { commands: [command], commit, signal }));
}
