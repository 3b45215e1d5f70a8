import { RUNS } from "../../engine/run.ts";
import type { State } from "../../engine/state.ts";
import { TASKS } from "../../engine/task.ts";
import { deviceFolder } from "../../harness/devices/registry.ts";
import { entryNames, removeFile } from "../../platform/file-tree.ts";
import { replaceFile } from "../../platform/files.ts";
import type { Env } from "../../platform/host.ts";
import { readJson } from "../../platform/json-file.ts";
import { isAlive, type ProcessId } from "../../platform/process.ts";

/** A local checkout that has been copied to a device for a run. It is on file until what the run left has come back. */
export interface Loan {
  /** Names the run's processes and files on the device. */
  mark: string;
  device: string;
  project: string;
  team: string;
  run: string;
  /** The local git folder that holds what was sent, and takes what comes back. */
  objects: string;
  /** The top of the local checkout. */
  checkout: string;
  /** Whether the checkout is the task's own worktree, and not one that is shared or thrown away. */
  isTasks: boolean;
  /** Its copy on the device. */
  folder: string;
  /** The commit that holds the files as they were sent. */
  sent: string;
  /** Whether the agent's edits are wanted. */
  keepsEdits: boolean;
  /** The process that watches the run, for as long as it does. */
  watcher: ProcessId | null;
}

function loansFolder(env: Env, device: string): string {
  return `${deviceFolder(env, device)}/loans`;
}

/** The local ref that keeps what was sent. */
export function sentRef(mark: string): string {
  return `refs/teamwork/sent/${mark}`;
}

/** Puts a loan on file. */
export function saveLoan(env: Env, loan: Loan): void {
  replaceFile(`${loansFolder(env, loan.device)}/${loan.mark}.json`, JSON.stringify(loan));
}

/** Takes a loan off file. */
export function removeLoan(env: Env, { device, mark }: Loan): void {
  removeFile(`${loansFolder(env, device)}/${mark}.json`);
}

/** The loans to a device. */
export function loansTo(env: Env, device: string): Loan[] {
  const folder = loansFolder(env, device);
  return entryNames(folder).filter((name) => name.endsWith(".json")).flatMap((name) =>
    readJson<Loan>(`${folder}/${name}`) ?? []
  );
}

/** Whether a lost connection or a crash has left the loan with nobody to watch it. */
export function isAbandoned({ watcher }: Loan): boolean {
  return !watcher || !isAlive(watcher);
}

const RECENT_RUNS = 200;

/** Whether a loan's task has gone on without it, so that what it left may no longer land. `asking` does not count. */
export function isSuperseded(state: State, loan: Loan, asking?: string): boolean {
  const run = state.get(RUNS, loan.run);
  const task = run?.job === "work" && run.task ? state.get(TASKS, run.task) : undefined;
  if (task?.status !== "doing" || task.claimedBy !== run!.agent) return true;
  const runs = state.list(RUNS, { task: task.ref, order: "newest", limit: RECENT_RUNS });
  const later = runs.slice(0, runs.findIndex(({ id }) => id === loan.run)).filter(({ id }) => id !== asking);
  // Tries that did not get through to the same device have changed nothing.
  return later.some(({ device, status }) => device !== loan.device || status === "completed" || status === "failed");
}
