import { outputTail } from "../checks/output.ts";
import { runChecks } from "../checks/run-checks.ts";
import { describeEvidence, type Executed } from "../engine/evidence.ts";
import type { Policy } from "../engine/policy.ts";
import type { Team } from "../store/team.ts";

const LACKS_DEPENDENCY = /: (command )?not found|Cannot find (module|package)|No module named/;

/** The run that did not pass, if there is one. */
export function firstRed(runs: readonly Executed[]): Executed | undefined {
  return runs.find(({ outcome }) => outcome !== "pass");
}

/** An output, and where it may come of dependencies that no worktree has, how to install them. */
export function withSetupHint({ setup }: Policy, output: string): string {
  if (setup !== null || !LACKS_DEPENDENCY.test(output)) return output;
  return `${output}\nWorktrees have no ignored files, such as node_modules. If that is the cause, the user can run: ` +
    'teamwork policy set --setup "INSTALL COMMAND"';
}

/** A red run with the end of its output. */
export function describeRed(team: Team, red: Executed): string {
  return `${describeEvidence(red)}\n${outputTail(team, red)}`.trimEnd();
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
