import { runChecks } from "../../checks/run-checks.ts";
import { describeEvidence } from "../../engine/evidence.ts";
import { type Policy, policyOf, setPolicy } from "../../engine/policy.ts";
import { Refusal } from "../../engine/refusal.ts";
import { defined } from "../../engine/state.ts";
import { TASKS } from "../../engine/task.ts";
import type { Git } from "../../git/git.ts";
import type { Team } from "../../store/team.ts";
import { describeRed } from "../../workflow/red-check.ts";
import { gitOf } from "../../workflow/team-git.ts";
import { detectCommands, type ProjectCommands } from "./project-commands.ts";
import { baseTip } from "./read-only-runs.ts";
import { notePursuit, pursuitOf } from "./record.ts";

/** What the user decides before any model is called. */
export interface Groundwork {
  /** Which of the proposed commands to use. `undefined` leaves that, and the baseline, for later. */
  choose(proposed: ProjectCommands): Promise<ProjectCommands | undefined>;
  /** Whether to go on although the check fails on the untouched base. */
  acceptRed(failure: string): Promise<boolean>;
  /** The commands that the user has given or ruled out, which need no proposal. */
  given: ProjectCommands;
  signal: AbortSignal;
  tell(line: string): void;
}

/** The files that a repository may have and still be empty. */
const BOILERPLATE = /^(\.gitignore|AGENTS\.md|docs\/Team\/.*)$/;

function commandsIn({ setup, check, copy }: Policy): string {
  return JSON.stringify({ setup, check, copy });
}

async function propose(team: Team, git: Git, commit: string, { given, choose }: Groundwork): Promise<boolean> {
  const policy = await team.read(policyOf);
  const found = await detectCommands(git, commit);
  const proposed = defined({
    setup: (policy.setup ?? given.setup) === undefined ? found.setup : undefined,
    check: (policy.check ?? given.check) === undefined ? found.check : undefined,
    copy: policy.copy.length === 0 && !given.copy ? found.copy : undefined,
  });
  const chosen = Object.keys(proposed).length > 0 ? await choose(proposed) : {};
  if (chosen) await team.write(team.identity(), (draft) => setPolicy(draft, chosen));
  return chosen !== undefined;
}

/**
 * Settles the project's own commands, and proves in a fresh worktree that they work before any work begins.
 * In a project with no files yet there is nothing to prove.
 */
export async function layGroundwork(team: Team, groundwork: Groundwork): Promise<void> {
  const { signal, tell, acceptRed } = groundwork;
  const { baseline, isSettled } = await team.read((state) => {
    const { baseline } = pursuitOf(state);
    const hasBegun = state.count(TASKS) > state.count(TASKS, { status: "todo" });
    return { baseline, isSettled: hasBegun || baseline === commandsIn(policyOf(state)) };
  });
  if (isSettled) return;
  const git = gitOf(team);
  const commit = await baseTip(team);
  if (baseline === null && !await propose(team, git, commit, groundwork)) return;

  const policy = await team.read(policyOf);
  const isEmpty = (await git.paths(["ls-tree", "-r", "-z", "--name-only", commit])).every((path) =>
    BOILERPLATE.test(path)
  );
  const commands = policy.check === null || isEmpty ? [] : [policy.check];
  if (commands.length > 0) tell(`Checking the untouched project in a fresh worktree: ${policy.check}`);
  const [executed] = await runChecks(team, { commands, commit, signal });
  const isRed = executed !== undefined && executed.outcome !== "pass";
  if (isRed) {
    const failure = `the check fails before any work: ${describeRed(team, executed)}`;
    if (!await acceptRed(failure)) {
      const hint = "Fix the project, or correct --check, --setup or --copy, and continue with: teamwork run\n" +
        "If the goal is to make it pass, add --accept-red. No task lands until it does.";
      throw new Refusal("red-baseline", failure, hint);
    }
  }
  const detail = executed ? `${isRed ? "accepted: " : ""}${describeEvidence(executed)}` : "nothing to check yet";
  await team.write(
    team.identity(),
    (draft) => notePursuit(draft, "baseline", detail, { baseline: commandsIn(policy) }),
  );
}
