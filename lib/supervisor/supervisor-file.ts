import { removeFile } from "../platform/file-tree.ts";
import { replaceFile } from "../platform/files.ts";
import { liveProcessIn } from "../platform/process-file.ts";
import { currentProcess, type ProcessId } from "../platform/process.ts";
import type { Team } from "../store/team.ts";

function supervisorFile(team: Team): string {
  return `${team.paths.runtime}/Live/Supervisor.json`;
}

/** The process that supervises the team, if one does. */
export function supervisorProcess(team: Team): ProcessId | undefined {
  return liveProcessIn(supervisorFile(team));
}

/** Says that this process supervises the team, until the result is disposed of. */
export function announceSupervisor(team: Team): Disposable {
  replaceFile(supervisorFile(team), JSON.stringify(currentProcess()));
  return { [Symbol.dispose]: () => removeFile(supervisorFile(team)) };
}
