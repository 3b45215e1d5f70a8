import { type Identity, refuseLaunched } from "../engine/actor.ts";
import { withLock } from "../platform/lock.ts";
import type { Team } from "../store/team.ts";
import { spawnInBackground } from "./background.ts";
import { endLeftovers } from "./leftovers.ts";
import { endOrphanedRuns } from "./recovery.ts";
import { announceSupervisor, supervisorProcess } from "./supervisor-file.ts";

/** The ledger action that tells the supervisor to end its runs and leave. */
export const HALT = "team.halt";

/** Runs `action` as the team's only supervisor. It waits for its turn, and gives `undefined` if aborted before. */
export function asSupervisor<T>(team: Team, action: () => Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  const gaveUp = Promise.withResolvers<undefined>();
  const giveUp = (): void => gaveUp.resolve(undefined);
  signal?.addEventListener("abort", giveUp);
  const turn = withLock(`${team.paths.folder}/Supervisor.lock`, async () => {
    signal?.removeEventListener("abort", giveUp);
    if (signal?.aborted) return undefined;
    using _presence = announceSupervisor(team);
    await endOrphanedRuns(team);
    await endLeftovers(team);
    return await action();
  }, Infinity);
  return Promise.race([turn, gaveUp.promise]);
}

/**
 * Starts a supervisor in the background unless one runs, and says whether it did. Call it after the write that made
 * work: a supervisor that is leaving withdraws first and looks at the ledger afterwards, so one of the two sees it.
 */
export function ensureSupervisor(team: Team, startOptions: readonly string[] = []): boolean {
  if (supervisorProcess(team)) return false;
  spawnInBackground(team, ["start", "--watch", ...startOptions]);
  return true;
}

/** Tells the supervisor to end its runs and leave, and waits until no process of the team is left. */
export async function haltTeam(team: Team, who: Identity): Promise<void> {
  await team.write(who, (draft) => {
    refuseLaunched(draft.actor, "shut the team down");
    draft.record({ action: HALT, target: HALT });
  });
  await asSupervisor(team, () => Promise.resolve());
}
