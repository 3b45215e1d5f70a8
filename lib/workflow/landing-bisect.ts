import { runChecks } from "../checks/run-checks.ts";
import type { Executed } from "../engine/evidence.ts";
import { distinctCommands, landingCheck } from "../engine/task-checks.ts";
import type { Merged, Round } from "./landing-batch.ts";
import { firstRed } from "./red-check.ts";

/** Runs the team's check and each task's own on the tree that these merges give. */
export async function checkBatch(
  { team, policy, signal }: Round,
  batch: readonly Merged[],
): Promise<Executed | undefined> {
  const commands = distinctCommands([landingCheck(policy), ...batch.map(({ task }) => task.check)]);
  const { mergeCommit: commit, tree } = batch.at(-1)!;
  return firstRed(await runChecks(team, { commands, commit, tree, signal }));
}

/**
 * How many of a batch's first merges may land, and the red run of the one after them. What may land was checked as
 * it is, and so was that with the next merge on top: neither verdict is inferred.
 */
export async function greenPrefix(round: Round, batch: readonly Merged[]): Promise<{ green: number; red?: Executed }> {
  let red = await checkBatch(round, batch);
  if (!red) return { green: batch.length };
  let [green, broken] = [0, batch.length];
  while (broken - green > 1) {
    const middle = Math.floor((green + broken) / 2);
    const found = await checkBatch(round, batch.slice(0, middle));
    if (found) [broken, red] = [middle, found];
    else green = middle;
  }
  return { green, red };
}
