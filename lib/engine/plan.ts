import { Refusal } from "./refusal.ts";
import type { Checkout, Priority } from "./task.ts";
import { plural } from "./text.ts";

/** A task as a plan describes it. `after` holds keys of the plan, or handles of tasks that the team already has. */
export interface PlanTask {
  key: string;
  role: string;
  title: string;
  body?: string;
  priority?: Priority;
  after?: string[];
  check?: string;
  owns?: string[];
  review?: boolean;
  bug?: boolean;
  checkout?: Checkout;
  land?: boolean;
  tags?: string[];
}

export interface PlanCriterion {
  id: string;
  text: string;
  owner?: string;
  check?: string;
}

export interface PlanTest {
  layer: string;
  area?: string;
  owner?: string;
  command?: string;
}

/** What a team is to do, and how it will be known to be done. */
export interface Plan {
  goal?: string;
  criteria?: PlanCriterion[];
  tests?: PlanTest[];
  tasks?: PlanTask[];
}

/** The fields and list positions that lead to a part of a plan. */
export type PlanPath = readonly (string | number)[];

/** One thing that is wrong with a plan. */
export interface Problem {
  path: PlanPath;
  message: string;
}

/** The most that one plan may hold. Its size counts each use of a YAML alias in full. */
export const PLAN_LIMITS = {
  bytes: 128 * 2 ** 20,
  separators: 10_000_000,
  tasks: 1_000_000,
  entries: 10_000,
  depth: 20,
} as const;

/** Refuses a plan for all its problems at once. Whoever has the plan's text adds the lines. */
export class InvalidPlan extends Refusal {
  constructor(readonly problems: readonly Problem[]) {
    super("invalid-plan", `the plan has ${plural(problems.length, "problem")}`, "Correct it, and apply it again.");
  }
}

/** Runs a step, and turns its refusal into a problem at this path. */
export function attempt<T>(problems: Problem[], path: PlanPath, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    problems.push({ path, message: `${error.message}. ${error.hint}` });
  }
}

/** How a plan is applied. */
export interface PlanOptions {
  /** A planner wrote it after the first plan was confirmed, so it may add and reword but never weaken. */
  replan?: boolean;
}
