import { addToTotals, spentTotal } from "./run-record.ts";
import { NO_TOTAL, type Spend } from "./run.ts";
import { type Draft, type Kind, kind, patch, put } from "./state.ts";

/** A run of a team that this one's agent leads, directly or not. It is kept here, so it outlasts that team. */
export interface ChildRun {
  team: string;
  run: string;
  /** Tells apart the runs of teams that have had the same name. */
  started: string;
  /** The agent of this team that it counts for. */
  agent: string;
}

export const CHILD_RUNS: Kind<ChildRun & { status: "running" | "ended" }> = kind("child-run");

function idOf({ team, run, started }: ChildRun): string {
  return `${team}/${run} ${started}`;
}

/** Counts a child team's run among this team's. */
export function openChildRun(draft: Draft, child: ChildRun): void {
  draft.record(
    { action: "run.child", target: `${child.team}/${child.run}`, detail: `started under ${child.agent}` },
    put(CHILD_RUNS, idOf(child), { ...child, status: "running" }),
    ...addToTotals(draft, child.agent, { ...NO_TOTAL, runs: 1 }),
  );
}

/** Adds what a child team's run spent to this team's total. It is safe to repeat. */
export function closeChildRun(draft: Draft, child: ChildRun, spend: Spend): void {
  if (draft.get(CHILD_RUNS, idOf(child))?.status !== "running") return;
  draft.record(
    { action: "run.child", target: `${child.team}/${child.run}`, detail: `ended under ${child.agent}` },
    patch(CHILD_RUNS, idOf(child), { status: "ended" }),
    ...addToTotals(draft, child.agent, spentTotal(spend)),
  );
}
