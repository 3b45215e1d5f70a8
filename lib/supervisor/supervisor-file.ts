import { readText, replaceFile, unlessMissing } from "../platform/files.ts";
import { currentProcess, isAlive, type ProcessId } from "../platform/process.ts";
import type { Team } from "../store/team.ts";

function supervisorFile(team: Team): string {
  return `${team.paths.runtime}/Live/Supervisor.json`;
}

/** The process that supervises the team, if one does. */
export function supervisorProcess(team: Team): ProcessId | undefined {
  const text = readText(supervisorFile(team));
  const process: ProcessId | undefined = text ? JSON.parse(text) : undefined;
  return process && isAlive(process) ? process : undefined;
}

/** Says that this process supervises the team, until the result is disposed of. */
export function announceSupervisor(team: Team): Disposable {
  replaceFile(supervisorFile(team), JSON.stringify(currentProcess()));
  return { [Symbol.dispose]: () => unlessMissing(() => Deno.removeSync(supervisorFile(team))) };
}
