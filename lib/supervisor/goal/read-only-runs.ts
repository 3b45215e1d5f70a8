import { withCheckout } from "../../checks/worktree-pool.ts";
import { policyOf } from "../../engine/policy.ts";
import { Refusal } from "../../engine/refusal.ts";
import { requireBranch } from "../../git/repository.ts";
import type { Team } from "../../store/team.ts";
import { gitOf } from "../../workflow/team-git.ts";
import { asSupervisor } from "../presence.ts";
import { type SoloRun, soloRun } from "../solo-run.ts";
import type { Member } from "./crew.ts";

/** Runs an agent and gives its final message. A run that does not complete is a refusal. */
export type Ask = (member: Member, request: Pick<SoloRun, "job" | "prompt" | "followUp">) => Promise<string>;

/** The commit at the tip of the team's base. */
export async function baseTip(team: Team): Promise<string> {
  return requireBranch(gitOf(team), (await team.read(policyOf)).base!);
}

/** Lends a way to run agents read-only, each in a fresh copy of the base. An abort throws the signal's reason. */
export async function readOnlyRuns<T>(team: Team, signal: AbortSignal, action: (ask: Ask) => Promise<T>): Promise<T> {
  const commit = await baseTip(team);
  const ask: Ask = async (member, request) => {
    const runIn = (cwd: string): ReturnType<typeof soloRun> =>
      soloRun(team, { ...member, ...request, cwd, readOnly: true, signal });
    const run = await withCheckout(team, commit, runIn, { signal });
    signal.throwIfAborted();
    if (run.status === "completed") return run.message;
    const message = `the ${run.job} run of ${run.agent} on ${run.harness} did not complete: ${run.error ?? run.status}`;
    throw new Refusal("run-failed", message, "Fix the cause, then continue with: teamwork run");
  };
  // Any other supervisor would take these runs for the orphans of a crash.
  const result = await asSupervisor(team, () => action(ask), signal);
  signal.throwIfAborted();
  return result as T;
}
