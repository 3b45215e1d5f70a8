import { messageOf, Refusal } from "../engine/refusal.ts";
import { type ProcessTree, spawnTree } from "../platform/process.ts";
import type { Launch } from "./driver.ts";

/** Where a harness's processes start. */
export type Place = Pick<Launch, "cwd" | "env" | "spawn">;

/** The one way that a harness process starts. */
export async function spawnAt(argv: readonly string[], { cwd, env, spawn = spawnTree }: Place): Promise<ProcessTree> {
  try {
    return await spawn(argv, { cwd, env });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const hint = "Check that the folder exists, then run `teamwork doctor`.";
    throw new Refusal("harness-cannot-start", `${argv[0]} could not start in ${cwd}: ${messageOf(error)}`, hint);
  }
}
