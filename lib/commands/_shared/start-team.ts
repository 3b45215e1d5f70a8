import { type BudgetInput, setBudget } from "../../engine/budget.ts";
import { EXIT } from "../../engine/refusal.ts";
import type { Team } from "../../store/team.ts";
import { reviveMonitors } from "../../supervisor/monitors/process.ts";
import { ensureSupervisor } from "../../supervisor/presence.ts";
import { assertStartable } from "../../supervisor/readiness.ts";
import { type TeamStatus, teamStatus } from "../../supervisor/status.ts";
import { type Settled, supervise } from "../../supervisor/supervisor.ts";
import type { Io } from "../_core/command.ts";
import { decimal, flag, integer, optional } from "../_core/fields.ts";
import type { Lines } from "../_core/lines.ts";
import { statusLines } from "./status-view.ts";
import { watching } from "./watching.ts";

/** The options that bound a team's work. */
export const LIMIT_FIELDS = {
  maxParallel: optional(integer("Run at most this many agents at once; the default is 4", 1)),
  budgetUsd: optional(decimal("Stop when the team has spent this many dollars in all; 0 lifts the limit")),
  budgetTokens: optional(integer("Stop when the team has used this many tokens in all; 0 lifts the limit")),
  maxRuns: optional(integer("Stop when the team has had this many runs in all; 0 lifts the limit")),
};

/** The options of every command that starts a team. */
export const START_FIELDS = {
  watch: flag("Stay until the team settles; exit 0 if all work is done, else 1"),
  ...LIMIT_FIELDS,
};

export interface Started {
  /** How the team settled; `null` if it goes on in the background. */
  settled: Settled | null;
  status: TeamStatus;
}

/** Starts the supervisor: here and shown with `watch`, else in the background. */
export async function startTeam(
  team: Team,
  input: BudgetInput & { watch: boolean; maxParallel?: number },
  io: Io,
): Promise<Started> {
  const { watch, maxParallel } = input;
  await assertStartable(team);
  await team.write(team.identity(), (draft) => setBudget(draft, input));
  await reviveMonitors(team);
  if (!watch) ensureSupervisor(team, maxParallel ? [`--max-parallel=${maxParallel}`] : []);
  const settled = watch
    ? await watching(team, io, () => supervise(team, { maxParallel, signal: io.interrupted() }))
    : null;
  return { settled, status: await teamStatus(team) };
}

/** What a start has led to. */
export function startedLines({ settled, status }: Started): Lines {
  if (!settled) return [`${status.team} works in the background. Follow it with: teamwork status --watch`];
  const ending = settled.interrupted
    ? "Stopped. Work and sessions are kept; teamwork start goes on."
    : settled.allDone
    ? "All work is done."
    : "Nothing more can start without you.";
  return [...statusLines(status), "", ending];
}

/** 1 if the team settled with work left. */
export function startedExitCode({ settled }: Started): number {
  return settled && !settled.allDone ? EXIT.error : EXIT.ok;
}
