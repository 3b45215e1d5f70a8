import { SYSTEM } from "../engine/actor.ts";
import { finishRun } from "../engine/run-record.ts";
import { type Run, RUNS } from "../engine/run.ts";
import { defined } from "../engine/state.ts";
import { isAlive, stopTree } from "../platform/process.ts";
import type { Team } from "../store/team.ts";
import { readLiveRun, removeLiveRun } from "./live-run.ts";
import { chargeEnd, parentsOf } from "./parent-budgets.ts";

/** Ends a run whose watcher has died, with its processes. Its task and session stay, to be resumed. */
export async function endLostRun(team: Team, run: Run, error: string): Promise<void> {
  const live = readLiveRun(team, run.id);
  if (live?.process) await stopTree(live.process);
  await chargeEnd(team, await parentsOf(team), run, live?.spend);
  const end = defined({ status: "stopped" as const, error, spend: live?.spend });
  await team.write(SYSTEM, (draft) => finishRun(draft, run.id, end));
  removeLiveRun(team, run.id);
}

/** Ends all the runs whose watcher has died. */
export async function endOrphanedRuns(team: Team): Promise<void> {
  const running = await team.read((state) => state.list(RUNS, { status: "running" }));
  await Promise.all(running.map(async (run) => {
    const live = readLiveRun(team, run.id);
    if (!live || !isAlive(live.owner)) await endLostRun(team, run, "its supervisor died");
  }));
}
