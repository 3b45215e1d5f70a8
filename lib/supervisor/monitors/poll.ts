import type { Monitor } from "../../engine/monitor.ts";
import { replaceFile } from "../../platform/files.ts";
import { readJson } from "../../platform/json-file.ts";
import { collectOutput, shellCommand, spawnTree } from "../../platform/process.ts";
import { sha256 } from "../../platform/sha256.ts";
import { meansCannotRun } from "../../platform/shell.ts";
import type { Team } from "../../store/team.ts";
import { supervisorEnv } from "../background.ts";
import { pathWithLauncher } from "../launch-options.ts";

const POLL_TIMEOUT_MS = 120_000;

/** What one poll saw. Two with the same `mark` saw nothing worth telling apart. */
export type Observation = { mark: string; isWanted: boolean; output: string } | { error: string };

/** What a monitor remembers. It changes with every poll, so it stays out of the ledger. */
export interface PollState {
  mark: string;
  polled: string;
  error: string | null;
}

/** Runs a monitor's command once. */
export async function observe(
  team: Team,
  { poll, match }: Pick<Monitor, "poll" | "match">,
  signal: AbortSignal,
): Promise<Observation> {
  const PATH = pathWithLauncher(team);
  const tree = spawnTree(shellCommand(poll), { cwd: team.project, env: { ...supervisorEnv(team), PATH } });
  const stop = (): Promise<void> => tree.stop();
  signal.addEventListener("abort", stop);
  const [{ code, stdout, stderr, timedOut }] = await Promise.all([
    collectOutput(tree, POLL_TIMEOUT_MS),
    tree.status.then(stop),
  ]).finally(() => signal.removeEventListener("abort", stop));
  if (timedOut || signal.aborted) return { error: "the poll did not end in time" };
  if (meansCannotRun(code)) return { error: `the poll could not run: ${stderr.trim().slice(-500)}` };
  const isWanted = match === null || new RegExp(match, "m").test(stdout);
  const output = code === 0 ? stdout : `${stdout}${stderr}\n(exit code ${code})`;
  return { mark: match === null ? await sha256(`${code}\n${stdout}`) : String(isWanted), isWanted, output };
}

function stateFile(team: Team, name: string): string {
  return `${team.paths.runtime}/Monitors/${name}.json`;
}

/** What a monitor saw last. */
export function readPollState(team: Team, name: string): PollState | undefined {
  return readJson(stateFile(team, name));
}

/** Notes what a monitor has just seen. */
export function writePollState(team: Team, name: string, mark: string, error: string | null = null): void {
  replaceFile(stateFile(team, name), JSON.stringify({ mark, error, polled: team.host.now().toISOString() }));
}
