import type { Identity } from "../engine/actor.ts";
import { applyPlan } from "../engine/plan-apply.ts";
import type { TaskChanges } from "../engine/plan-tasks.ts";
import { InvalidPlan, type Plan, type PlanOptions } from "../engine/plan.ts";
import type { State } from "../engine/state.ts";
import type { Team } from "../store/team.ts";
import { parsePlan, type PlanSource, refusalFor } from "./plan-text.ts";

/** A plan, and what it did to the team's tasks. */
export interface AppliedPlan extends TaskChanges {
  plan: Plan;
}

/** Carries an answer out of a write that must not be kept. */
class Rehearsed<T> extends Error {
  constructor(readonly answer: T) {
    super("rehearsed");
  }
}

async function withPlan<T>(
  team: Team,
  who: Identity,
  source: PlanSource,
  options: PlanOptions,
  then: (applied: AppliedPlan, state: State) => T,
): Promise<T> {
  const { plan, problems } = parsePlan(source);
  try {
    return await team.write(who, (draft) => then({ plan, ...applyPlan(draft, plan, options, problems) }, draft));
  } catch (error) {
    throw error instanceof InvalidPlan ? refusalFor(source, error.problems) : error;
  }
}

/** Applies a plan's text, all or nothing. A refusal gives each problem with its line. */
export function applyPlanText(
  team: Team,
  who: Identity,
  source: PlanSource,
  options: PlanOptions = {},
): Promise<AppliedPlan> {
  return withPlan(team, who, source, options, (applied) => applied);
}

/** Looks at the team as the plan would leave it, and changes nothing. It refuses just as `applyPlanText` would. */
export function rehearsePlan<T>(
  team: Team,
  who: Identity,
  source: PlanSource,
  options: PlanOptions,
  look: (applied: AppliedPlan, state: State) => T,
): Promise<T> {
  return withPlan(team, who, source, options, (applied, state) => {
    throw new Rehearsed(look(applied, state));
  }).catch((error) => error instanceof Rehearsed ? error.answer : Promise.reject(error));
}
