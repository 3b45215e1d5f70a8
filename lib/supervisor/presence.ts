import { type Identity, refuseLaunched } from "../engine/actor.ts";
import { withLock } from "../platform/lock.ts";
import { spawnDetached } from "../platform/process.ts";
import { selfCommand } from "../platform/self.ts";
import { readHead } from "../store/ledger-file.ts";
import type { Team } from "../store/team.ts";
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

/** The team's environment without the identity of the launched agent that may be running us. */
export function supervisorEnv(team: Team): Record<string, string> {
  const isIdentity = (name: string): boolean =>
    /^TEAMWORK_(AGENT|RUN|JOB|TASK|TASK_KEY|TEAM|PROJECT|ASKED_AT)$/.test(name);
  return Object.fromEntries(Object.entries(team.host.env).filter(([name]) => !isIdentity(name)));
}

/**
 * Starts a supervisor in the background unless one runs, and says whether it did. Call it after the write that made
 * work: a supervisor that is leaving withdraws first and looks at the ledger afterwards, so one of the two sees it.
 */
export function ensureSupervisor(team: Team, startOptions: readonly string[] = []): boolean {
  if (supervisorProcess(team)) return false;
  const argv = [
    ...selfCommand(),
    "start",
    "--watch",
    "--project",
    team.project,
    `--team=${team.name}`,
    ...startOptions,
  ];
  const asked = `${readHead(team.paths)?.n ?? 0} ${team.paths.folder}`;
  spawnDetached(argv, { cwd: team.project, env: { ...supervisorEnv(team), TEAMWORK_ASKED_AT: asked } });
  return true;
}

/** The ledger's length when this background supervisor was asked for. A halt after that is meant for it. */
export function askedAt(team: Team): number | undefined {
  const [, length, folder] = /^(\d+) (.*)$/s.exec(team.host.env.TEAMWORK_ASKED_AT ?? "") ?? [];
  // Its agents inherit the variable, and may start other teams.
  return folder === team.paths.folder ? Number(length) : undefined;
}

/** Tells the supervisor to end its runs and leave, and waits until no process of the team is left. */
export async function haltTeam(team: Team, who: Identity): Promise<void> {
  await team.write(who, (draft) => {
    refuseLaunched(draft.actor, "shut the team down");
    draft.record({ action: HALT, target: HALT });
  });
  await asSupervisor(team, () => Promise.resolve());
}
