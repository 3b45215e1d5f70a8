import { refuseLaunched } from "./actor.ts";
import { defined, type Draft, patch } from "./state.ts";
import { type Budget, TEAM, TEAM_ID, teamRecord } from "./team.ts";

/** Limits as a person gives them. 0 lifts a limit. */
export interface BudgetInput {
  budgetUsd?: number;
  budgetTokens?: number;
  maxRuns?: number;
}

/** Changes the limits that are given. They count all that the team has ever spent. */
export function setBudget(draft: Draft, { budgetUsd, budgetTokens, maxRuns }: BudgetInput): void {
  const limit = (value: number | undefined): number | null | undefined => value === 0 ? null : value;
  const given: Partial<Budget> = defined({
    microUsd: limit(budgetUsd && Math.max(1, Math.round(budgetUsd * 1e6))),
    tokens: limit(budgetTokens),
    runs: limit(maxRuns),
  });
  if (Object.keys(given).length === 0) return;
  refuseLaunched(draft.actor, "change the budget");
  const budget = { ...teamRecord(draft).budget, ...given };
  draft.record(
    { action: "budget.set", target: "budget", detail: JSON.stringify(given) },
    patch(TEAM, TEAM_ID, { budget }),
  );
}
