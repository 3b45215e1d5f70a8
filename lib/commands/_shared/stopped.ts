import { EXIT } from "../../engine/refusal.ts";
import { plural } from "../../engine/text.ts";
import type { Stopped } from "../../supervisor/stopping.ts";
import { type Lines, paint } from "../_core/lines.ts";

/** What a stop has ended, and what it could not. */
export function stoppedLines({ runs, teams, leftovers, agent }: Stopped & { agent?: string }): Lines {
  const ended = runs.length > 0 ? `${plural(runs.length, "run")} ended` : "nothing was running";
  return [
    `Stopped ${[agent, ...teams.map((team) => `team ${team}`)].filter(Boolean).join(", ")}: ${ended}.`,
    leftovers.length > 0 && paint("red", `These processes could not be ended: ${leftovers.join(", ")}`),
  ];
}

/** 1 if a process is left. */
export function stoppedExitCode({ leftovers }: Stopped): number {
  return leftovers.length > 0 ? EXIT.error : EXIT.ok;
}
