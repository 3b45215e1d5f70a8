import type { ProcessId } from "../platform/process-tree.ts";
import { spawnDetached } from "../platform/process.ts";
import { selfCommand } from "../platform/self.ts";
import { readHead } from "../store/ledger-file.ts";
import type { Team } from "../store/team.ts";

/** The team's environment without the identity of the launched agent that may be running us. */
export function supervisorEnv(team: Team): Record<string, string> {
  const isIdentity = (name: string): boolean =>
    /^TEAMWORK_(AGENT|RUN|JOB|TASK|TASK_KEY|TEAM|PROJECT|ASKED_AT)$/.test(name);
  return Object.fromEntries(Object.entries(team.host.env).filter(([name]) => !isIdentity(name)));
}

/** The ledger's length when this background supervisor was asked for. A halt after that is meant for it. */
export function askedAt(team: Team): number | undefined {
  const [, length, folder] = /^(\d+) (.*)$/s.exec(team.host.env.TEAMWORK_ASKED_AT ?? "") ?? [];
  // Its agents inherit the variable, and may start other teams.
  return folder === team.paths.folder ? Number(length) : undefined;
}

/** Runs a command of ours on the team, in a process that outlives this one. A halt from now on is meant for it. */
export function spawnInBackground(team: Team, args: readonly string[]): ProcessId {
  const argv = [...selfCommand(), ...args, `--project=${team.project}`, `--team=${team.name}`];
  const asked = `${readHead(team.paths)?.n ?? 0} ${team.paths.folder}`;
  return spawnDetached(argv, { cwd: team.project, env: { ...supervisorEnv(team), TEAMWORK_ASKED_AT: asked } });
}
