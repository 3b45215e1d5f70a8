import { MONITORS } from "../../engine/monitor.ts";
import { replaceFile } from "../../platform/files.ts";
import { liveProcessIn } from "../../platform/process-file.ts";
import { type ProcessId, stopTree } from "../../platform/process.ts";
import type { Team } from "../../store/team.ts";
import { spawnInBackground } from "../background.ts";
import { liveFolder } from "../live-run.ts";

/** Long enough for it to end its own agents and record that. */
const GRACE_MS = 10_000;

function processFile(team: Team): string {
  return `${liveFolder(team)}/Monitors.json`;
}

/** The process that runs the team's monitors, if one does. */
export function monitorProcess(team: Team): ProcessId | undefined {
  return liveProcessIn(processFile(team));
}

/** Says which process runs the team's monitors, or that none does. */
export function announceMonitorProcess(team: Team, process: ProcessId | undefined): void {
  replaceFile(processFile(team), process ? JSON.stringify(process) : "");
}

/** Starts the monitors' process if there are any and it is not running. It schedules nothing, so it starts no task. */
export async function reviveMonitors(team: Team): Promise<void> {
  if (await team.read((state) => state.count(MONITORS)) === 0 || monitorProcess(team)) return;
  announceMonitorProcess(team, spawnInBackground(team, ["monitors", "serve"]));
}

/** Ends the monitors' process with all that it started, and returns the pids that would not end. */
export async function endMonitorProcess(team: Team): Promise<number[]> {
  const process = monitorProcess(team);
  return process ? (await stopTree(process, { graceMs: GRACE_MS })).map(({ pid }) => pid) : [];
}
