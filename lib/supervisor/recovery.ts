import { SYSTEM } from "../engine/actor.ts";
import { finishRun } from "../engine/run-record.ts";
import { RUNS } from "../engine/run.ts";
import { defined } from "../engine/state.ts";
import { isAlive, stopTree } from "../platform/process.ts";
import type { Team } from "../store/team.ts";
import { readLiveRun, removeLiveRun } from "./live-run.ts";

/** Ends the runs whose watcher has died, with their processes. Their tasks and sessions stay, to be resumed. */
export async function endOrphanedRuns(team: Team): Promise<void> {
  const running = await team.read((state) => state.list(RUNS, { status: "running" }));
  await Promise.all(running.map(async ({ id }) => {
    const live = readLiveRun(team, id);
    if (live && isAlive(live.owner)) return;
    if (live?.process) await stopTree(live.process);
    const end = defined({ status: "stopped" as const, error: "its supervisor died", spend: live?.spend });
    await team.write(SYSTEM, (draft) => finishRun(draft, id, end));
    removeLiveRun(team, id);
  }));
}
