import type { HarnessChoice } from "../engine/harness-choice.ts";
import type { Agent } from "../engine/roster.ts";
import type { Job, Run } from "../engine/run.ts";
import { harnessFacts } from "../harness/catalog.ts";
import type { Team } from "../store/team.ts";
import { refuseOverBudget, runAgent } from "./agent-run.ts";
import { Alarm } from "./alarm.ts";
import { allowanceUnder, parentsOf } from "./parent-budgets.ts";

/** One run outside the queue, such as a planner's. */
export interface SoloRun {
  agent: Agent;
  choice: HarnessChoice;
  job: Job;
  cwd: string;
  prompt: string;
  /** Continues the agent's last session of this job in this folder with only this text, where there is one. */
  followUp?: string;
  /** Uses mode `plan` where the harness can enforce it. Give the others a checkout whose edits are discarded. */
  readOnly?: boolean;
  signal: AbortSignal;
}

/** Runs an agent once and records it, waiting out rate limits. Refuses when the budget is spent. */
export async function soloRun(team: Team, { prompt, followUp, readOnly, ...request }: SoloRun): Promise<Run> {
  const { choice, signal } = request;
  const mode = readOnly && harnessFacts(choice.harness).readOnly ? "plan" : choice.mode;
  const brief = { fresh: prompt, resumed: followUp ?? prompt };
  using alarm = new Alarm(signal);
  while (true) {
    refuseOverBudget((await allowanceUnder(await parentsOf(team))).stop?.reason);
    const run = await runAgent(team, {
      ...request,
      choice: { ...choice, mode },
      brief,
      resume: followUp !== undefined,
    });
    const left = (): number => Date.parse(run.retryAt!) - team.host.now().getTime();
    while (run.status === "rate-limited" && !signal.aborted && left() > 0) await alarm.wait(left());
    if (run.status !== "rate-limited" || signal.aborted) return run;
  }
}
