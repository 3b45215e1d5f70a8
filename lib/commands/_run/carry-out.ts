import { resolve } from "pathe";
import type { Team } from "../../store/team.ts";
import { layGroundwork } from "../../supervisor/goal/baseline.ts";
import { watchForHalt } from "../../supervisor/goal/halt.ts";
import { draftPlan, type Proposal } from "../../supervisor/goal/planner.ts";
import { ensurePlan, pursue, type Pursuer } from "../../supervisor/goal/pursue.ts";
import { supervise } from "../../supervisor/supervisor.ts";
import type { Context } from "../_core/command.ts";
import { block } from "../_core/lines.ts";
import { watching } from "../_shared/watching.ts";
import { agrees, confirmCommands, planConfirmer, tellAll } from "./dialogue.ts";
import type { RunInput } from "./input.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";

/** Does all that is to be done in this process. */
export async function carryOut(team: Team, input: RunInput, { host, io }: Context): Promise<Outcome> {
  const { yes, planOnly, maxParallel, setup, check, copy } = input;
  await using halt = await watchForHalt(team);
  const signal = AbortSignal.any([io.interrupted(), halt.signal]);
  const tell = (text: string): void => tellAll(io, text.split("\n"));
  const confirm = planConfirmer(io, yes);
  let latest: Proposal | undefined;
  const pursuer: Pursuer = {
    signal,
    tell,
    confirm(proposal) {
      // Whoever was asked has seen it, and the report need not repeat it.
      if (!io.ask) latest = proposal;
      return confirm(proposal);
    },
    answer: async ({ from, text }) =>
      await io.ask?.([`${from} asks:`, ...block(text), "Your answer (none: leave it open):"]),
    work: () => watching(team, io, () => supervise(team, { maxParallel, signal })),
  };
  try {
    await layGroundwork(team, {
      signal,
      tell,
      given: { setup, check, copy },
      choose: async (found) => planOnly && !yes && !io.ask ? undefined : await confirmCommands(io, yes, found),
      acceptRed: async (failure) =>
        input.acceptRed || await agrees(io, [...block(failure, ""), "Go on anyway? (y, n)"]),
    });
    if (planOnly) {
      latest = await draftPlan(team, { missing: [], signal, tell });
      Deno.writeTextFileSync(resolve(host.cwd, planOnly), latest.text, { createNew: true });
      return await outcomeOf(team, "planned", latest);
    }
    if (!input.detach) return await outcomeOf(team, await pursue(team, pursuer), latest);
    return await outcomeOf(team, yes || await ensurePlan(team, pursuer) ? "detached" : "unconfirmed", latest);
  } catch (error) {
    if (signal.aborted) return outcomeOf(team, "interrupted");
    throw error;
  }
}
