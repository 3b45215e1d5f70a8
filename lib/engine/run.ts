import { type Kind, kind } from "./state.ts";

export type Job = "plan" | "work" | "review" | "message";

/** How a run stands in the ledger. The finer states of a live one are the supervisor's to tell. */
export type RunStatus = "running" | "completed" | "failed" | "stopped" | "rate-limited" | "waiting";

/** What was spent. `null` means that the harness did not say. */
export interface Spend {
  inputTokens: number | null;
  outputTokens: number | null;
  microUsd: number | null;
}

/** One harness process doing one job. */
export interface Run {
  id: string;
  agent: string;
  role: string;
  job: Job;
  task: string | null;
  status: RunStatus;
  harness: string;
  profile: string | null;
  device: string | null;
  cwd: string;
  /** The harness's session, which can be resumed from the same harness, device and folder. */
  session: string | null;
  started: string;
  ended: string | null;
  /** The final message, bounded. */
  message: string;
  error: string | null;
  /** The earliest time at which a `rate-limited` or `waiting` agent is tried again. */
  retryAt: string | null;
  spend: Spend;
}

export const UNKNOWN_SPEND: Spend = { inputTokens: null, outputTokens: null, microUsd: null };

export const NEW_RUN: Omit<Run, "id" | "agent" | "role" | "job" | "status" | "harness" | "cwd" | "started"> = {
  task: null,
  profile: null,
  device: null,
  session: null,
  ended: null,
  message: "",
  error: null,
  retryAt: null,
  spend: UNKNOWN_SPEND,
};

export const RUNS: Kind<Run> = kind<Run>("run", NEW_RUN);

/** The sum of two spends. A figure stays unknown only while no run has given one. */
export function addSpend(a: Spend, b: Spend): Spend {
  const sum = (x: number | null, y: number | null): number | null => x === null ? y : x + (y ?? 0);
  return {
    inputTokens: sum(a.inputTokens, b.inputTokens),
    outputTokens: sum(a.outputTokens, b.outputTokens),
    microUsd: sum(a.microUsd, b.microUsd),
  };
}

/** The running total of finished runs, kept under the id `team` and under each `agent:NAME`. */
export interface Total {
  runs: number;
  /** How many of them gave no cost. */
  unpriced: number;
  spend: Spend;
}

export const TOTALS: Kind<Total> = kind<Total>("total");
export const NO_TOTAL: Total = { runs: 0, unpriced: 0, spend: UNKNOWN_SPEND };

/** `12,345 tokens, $0.42`, with `unknown` for what no harness gave. */
export function describeSpend({ inputTokens, outputTokens, microUsd }: Spend): string {
  const count = String((inputTokens ?? 0) + (outputTokens ?? 0)).replace(/\B(?=(\d{3})+$)/g, ",");
  const tokens = inputTokens === null && outputTokens === null ? "tokens unknown" : `${count} tokens`;
  return `${tokens}, ${microUsd === null ? "cost unknown" : `$${(microUsd / 1e6).toFixed(microUsd < 1e4 ? 4 : 2)}`}`;
}
