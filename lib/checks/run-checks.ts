import { SYSTEM } from "../engine/actor.ts";
import { PASSES, recordCheck } from "../engine/check-passes.ts";
import type { Executed } from "../engine/evidence.ts";
import { type Policy, policyOf } from "../engine/policy.ts";
import { Refusal, refusalText } from "../engine/refusal.ts";
import { Git } from "../git/git.ts";
import { requireCommit } from "../git/revisions.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Team } from "../store/team.ts";
import { couldNotRun, type Ending, execute } from "./execute.ts";
import { saveOutput } from "./output.ts";
import { takePlace } from "./places.ts";
import { type Pool, poolOf } from "./pool-layout.ts";
import { withCheckout } from "./worktree-pool.ts";
import { processFileOf } from "./worktree-prepare.ts";

/** Commands to run, either in a clean checkout of `commit` or in the folder `cwd` as it is. */
export type Checks =
  & {
    commands: readonly string[];
    signal?: AbortSignal;
    /** `false` runs a command even if it has passed on this tree before. */
    reuse?: boolean;
    /** The tree of `commit`, which is then a full id. It saves looking both up. */
    tree?: string;
  }
  & ({ commit: string; cwd?: undefined } | { cwd: string; commit?: undefined });

type Site = Pick<Executed, "commit" | "tree"> & { pool: Pool; policy: Policy; checks: Checks };

async function runOnce({ pool, policy, commit, checks: { cwd, signal } }: Site, command: string): Promise<Ending> {
  const terms = { command, env: pool.team.host.env, timeoutSeconds: policy.checkTimeoutSeconds, signal };
  if (cwd !== undefined) return execute({ ...terms, cwd });
  try {
    const run = (path: string): Promise<Ending> =>
      execute({ ...terms, cwd: path, processFile: processFileOf(pool, path) });
    return await withCheckout(pool.team, commit, run, { signal });
  } catch (error) {
    if (error instanceof Refusal && !signal?.aborted) return couldNotRun(`${refusalText(error)}\n`);
    throw error;
  }
}

async function runCheck(site: Site, command: string): Promise<Executed> {
  const { pool: { team }, policy, commit, tree, checks } = site;
  const id = tree === "" ? null : await sha256(JSON.stringify([tree, command, policy.setup, policy.copy]));
  const earlier = async (): Promise<Executed | undefined> => {
    const pass = id && checks.reuse !== false ? await team.read((state) => state.get(PASSES, id)) : undefined;
    return pass && { ...pass, commit };
  };
  const known = await earlier();
  if (known) return known;
  using _place = await takePlace(
    site.pool,
    Math.max(1, policy.checkPlaces ?? navigator.hardwareConcurrency),
    checks.signal,
  );
  const knownSince = await earlier();
  if (knownSince) return knownSince;
  for (const reds: Executed[] = [];;) {
    const { text, ...ending } = await runOnce(site, command);
    const flaky = ending.outcome === "pass" && reds.length > 0;
    const output = await saveOutput(team, text);
    const executed: Executed = { kind: "executed", command, commit, tree, ...ending, flaky, output };
    if (ending.outcome !== "pass" && reds.push(executed) <= policy.retries) continue;
    await team.write(SYSTEM, (draft) => recordCheck(draft, id, executed, reds));
    return executed;
  }
}

async function commitAndTree(
  team: Team,
  { commit: revision, tree }: Checks,
): Promise<Pick<Executed, "commit" | "tree">> {
  if (revision === undefined) return { commit: "", tree: "" };
  if (tree) return { commit: revision, tree };
  const git = new Git(team.project, team.host.env);
  const commit = await requireCommit(git, revision);
  return { commit, tree: await git.run(["rev-parse", `${commit}^{tree}`]) };
}

/**
 * Runs the commands in turn, each on a clean checkout of its own, and stops at the first that does not pass: that one
 * is last in the result. The policy's retries, places and time limit apply. An abort throws the signal's reason.
 */
export async function runChecks(team: Team, checks: Checks): Promise<Executed[]> {
  if (checks.commands.length === 0) return [];
  const at = await commitAndTree(team, checks);
  const site = { ...at, checks, pool: await poolOf(team), policy: await team.read(policyOf) };
  const results: Executed[] = [];
  for (const command of new Set(checks.commands)) {
    results.push(await runCheck(site, command));
    if (results.at(-1)!.outcome !== "pass") break;
  }
  return results;
}
