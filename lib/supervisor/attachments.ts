import { unanswered } from "../engine/message.ts";
import { agentId, findAgent } from "../engine/roster.ts";
import { type Run, RUNS } from "../engine/run.ts";
import type { State } from "../engine/state.ts";
import { TASKS, UNDER_WAY } from "../engine/task.ts";
import { withLock } from "../platform/lock.ts";
import type { Team } from "../store/team.ts";
import { endLostRun } from "./recovery.ts";

/** The ledger action that marks a run as a person's. Its target is the run. */
export const ATTACHED = "run.attach";

/** The lock that `attach` holds for as long as its run lasts. The system frees it however that process ends. */
export function attachLock(team: Team, agent: string): string {
  const folder = `${team.paths.runtime}/Attached`;
  Deno.mkdirSync(folder, { recursive: true });
  return `${folder}/${encodeURIComponent(agentId(agent))}.lock`;
}

/** The live runs in which a person is attached, leaving out those of these agents. */
export function attachedRuns(state: State, except: ReadonlySet<string>): Pick<Run, "id" | "agent">[] {
  return state.pick(RUNS, ["id", "agent"], { status: "running" }).filter(({ id, agent }) =>
    !except.has(agent) && state.events({ target: id, actionPrefix: ATTACHED, limit: 1 }).length > 0
  );
}

/** Whether the supervisor would launch the agent, or may be about to. */
export function isWanted(state: State, name: string): boolean {
  if (findAgent(state, name)?.stopped !== false) return false;
  return unanswered(state, name).some(({ wakes }) => wakes) ||
    state.list(TASKS, { status: UNDER_WAY })
      .some((task) => (task.status === "review" ? task.reviewClaim?.by : task.claimedBy) === name);
}

/** Sleeps until the `attach` behind this run is gone, and ends the run if that process could not. */
export function outliveAttach(team: Team, { id, agent }: Pick<Run, "id" | "agent">): Promise<void> {
  return withLock(attachLock(team, agent), async () => {
    const run = await team.read((state) => state.get(RUNS, id));
    if (run?.status === "running") await endLostRun(team, run, "its attach process died");
  }, Infinity);
}
