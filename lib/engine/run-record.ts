import { boundMessage } from "./bounds.ts";
import type { Agent } from "./roster.ts";
import { addSpend, NEW_RUN, NO_TOTAL, type Run, RUNS, type Spend, type Total, TOTALS, UNKNOWN_SPEND } from "./run.ts";
import { type Change, type Draft, patch, put, type State } from "./state.ts";
import { teamRecord } from "./team.ts";

/** What the team, or one agent, has spent on its runs and on those of its child teams. */
export function totalOf(state: State, agent?: string): Total {
  return state.get(TOTALS, agent === undefined ? "team" : `agent:${agent}`) ?? NO_TOTAL;
}

/** What the end of a run adds to a total. */
export function spentTotal(spend: Spend): Total {
  return { runs: 0, unpriced: spend.microUsd === null ? 1 : 0, spend };
}

/** The changes that add to the team's total and to one agent's. */
export function addToTotals(state: State, agent: string, more: Total): Change[] {
  return [undefined, agent].map((name) => {
    const { runs, unpriced, spend } = totalOf(state, name);
    const total = { runs: runs + more.runs, unpriced: unpriced + more.unpriced, spend: addSpend(spend, more.spend) };
    return put(TOTALS, name === undefined ? "team" : `agent:${name}`, total);
  });
}

/** Where and on what a run starts. */
export type RunStart = Pick<Run, "job" | "task" | "harness" | "profile" | "device" | "cwd" | "session">;

/** Records that a run is starting. */
export function startRun(draft: Draft, agent: Agent, start: RunStart): Run {
  const id = draft.nextId(RUNS, "R");
  const { name, role } = agent;
  const run: Run = { ...NEW_RUN, ...start, id, agent: name, role, status: "running", started: draft.now };
  draft.record(
    { action: "run.start", target: run.task ?? id, role, detail: `${id} ${name}: ${run.job} on ${run.harness}` },
    put(RUNS, id, run),
    ...addToTotals(draft, name, { ...NO_TOTAL, runs: 1 }),
  );
  return run;
}

/** Records the session as soon as it is known, so that it can be resumed after a crash. */
export function recordSession(draft: Draft, run: Run, session: string): void {
  const entry = { action: "run.session", target: run.id, role: run.role, detail: session };
  draft.record(entry, patch(RUNS, run.id, { session }));
}

/** How a run ended. */
export type RunEnd = Pick<Run, "status"> & Partial<Pick<Run, "session" | "message" | "error" | "retryAt" | "spend">>;

/** Records the end of a run and adds what it spent, whether or not it went well. */
export function finishRun(draft: Draft, id: string, end: RunEnd): Run {
  const run = draft.get(RUNS, id)!;
  if (run.status !== "running") return run;
  const { spend = UNKNOWN_SPEND, error = null, message = "" } = end;
  const fields = {
    ...end,
    message: boundMessage(message),
    error: error && boundMessage(error, 4000),
    ended: draft.now,
  };
  const detail = `${id} ${run.agent}: ${run.job} ${end.status}${error ? `: ${error}` : ""}`;
  draft.record(
    { action: "run.end", target: run.task ?? id, role: run.role, detail },
    patch(RUNS, id, fields),
    ...addToTotals(draft, run.agent, spentTotal(spend)),
  );
  return draft.get(RUNS, id)!;
}

/** Why the team may spend no more, counting what its live runs have spent so far. */
export function spentBudget(state: State, live: Spend = UNKNOWN_SPEND): string | undefined {
  const { microUsd, tokens } = teamRecord(state).budget;
  const spend = addSpend(totalOf(state).spend, live);
  if (microUsd !== null && (spend.microUsd ?? 0) >= microUsd) return `the budget of $${microUsd / 1e6} is spent`;
  const used = (spend.inputTokens ?? 0) + (spend.outputTokens ?? 0);
  if (tokens !== null && used >= tokens) return `the budget of ${tokens} tokens is spent`;
}

/** How many more runs may start. */
export function runsLeft(state: State): number {
  return (teamRecord(state).budget.runs ?? Infinity) - totalOf(state).runs;
}

/** Why no further run may start, if a budget forbids it. */
export function budgetStop(state: State, live?: Spend): string | undefined {
  return spentBudget(state, live) ??
    (runsLeft(state) > 0 ? undefined : `the limit of ${teamRecord(state).budget.runs} runs is reached`);
}
