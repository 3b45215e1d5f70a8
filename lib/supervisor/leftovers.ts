import { removeFile } from "../platform/file-tree.ts";
import { replaceFile } from "../platform/files.ts";
import { readJson } from "../platform/json-file.ts";
import { TREE_VARIABLE } from "../platform/process-table.ts";
import { currentProcess, isAlive, type ProcessId, stopTree } from "../platform/process.ts";
import { sleep } from "../platform/wait.ts";
import { Team } from "../store/team.ts";
import { isLandingMarked } from "../workflow/landing-marker.ts";

/** How long a dead supervisor's git gets to finish moving the base, and how often that is looked at. */
const LANDING_PATIENCE_MS = 10_000;
const LOOK_AGAIN_MS = 100;

function markFile(team: Team): string {
  return `${team.paths.runtime}/Started.json`;
}

/** The same team, but every process that is started for it carries this mark. */
export function withMark(team: Team, mark: string): Team {
  const marks = [team.host.env[TREE_VARIABLE], mark].filter(Boolean).join();
  const host = { ...team.host, env: { ...team.host.env, [TREE_VARIABLE]: marks } };
  return new Team(host, team.project, team.name, team.notify);
}

/** Leaves word of the mark until the result is disposed of, so that it outlasts only a crash. */
export function noteMark(team: Team, mark: string): Disposable {
  replaceFile(markFile(team), JSON.stringify({ ...currentProcess(), tree: mark }));
  return { [Symbol.dispose]: () => removeFile(markFile(team)) };
}

/** Ending git in the middle of a fast-forward would leave the user's files half-written. */
async function awaitLanding(team: Team): Promise<void> {
  for (let waited = 0; waited < LANDING_PATIENCE_MS && isLandingMarked(team); waited += LOOK_AGAIN_MS) {
    await sleep(LOOK_AGAIN_MS);
    await (await import("../workflow/landing-settle.ts")).recoverLanding(team);
  }
}

/** Ends all that a dead supervisor had started: its checks, set-up commands and hooks too, which have no run. */
export async function endLeftovers(team: Team): Promise<void> {
  const supervisor = readJson<ProcessId>(markFile(team));
  // A copy of the project has the file of a supervisor that may be well.
  if (!supervisor || isAlive(supervisor)) return;
  await awaitLanding(team);
  await stopTree(supervisor);
  Deno.removeSync(markFile(team));
}
