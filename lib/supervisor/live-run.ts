import type { Spend } from "../engine/run.ts";
import { removeFile } from "../platform/file-tree.ts";
import { replaceFile } from "../platform/files.ts";
import { readJson } from "../platform/json-file.ts";
import type { ProcessId } from "../platform/process.ts";
import type { Team } from "../store/team.ts";

/** What a run is doing right now. It changes too often for the ledger, so it is a file that lasts as long as the run. */
export interface LiveRun {
  id: string;
  state: "starting" | "working" | "stalled" | "rate-limited";
  /** The latest tool call or line of text. */
  activity: string;
  spend: Spend;
  /** The process that watches the run. */
  owner: ProcessId;
  /** The agent's own process, once it has started. */
  process: ProcessId | null;
}

/** The folder of the live runs' files. */
export function liveFolder(team: Team): string {
  return `${team.paths.runtime}/Live`;
}

/** Publishes a run's state. */
export function writeLiveRun(team: Team, live: LiveRun): void {
  replaceFile(`${liveFolder(team)}/${live.id}.json`, JSON.stringify(live));
}

/** A run's last published state. */
export function readLiveRun(team: Team, id: string): LiveRun | undefined {
  return readJson(`${liveFolder(team)}/${id}.json`);
}

/** Withdraws the state of a run that has ended. */
export function removeLiveRun(team: Team, id: string): void {
  removeFile(`${liveFolder(team)}/${id}.json`);
}
