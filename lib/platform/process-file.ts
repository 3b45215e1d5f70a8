import { readJson } from "./json-file.ts";
import type { ProcessId } from "./process-tree.ts";
import { isAlive } from "./process.ts";

/** The process that a file names, if it still runs. */
export function liveProcessIn(path: string): ProcessId | undefined {
  const process = readJson<ProcessId>(path);
  return process && isAlive(process) ? process : undefined;
}
