import type { Usage } from "./driver.ts";

const FIGURES = ["inputTokens", "outputTokens", "costMicroUsd"] as const;

/** Adds up spending, in whole numbers. A figure that no part gives stays absent. */
export function addUsage(...parts: Usage[]): Usage {
  const sum: Usage = {};
  for (const part of parts) {
    for (const key of FIGURES) if (Number.isFinite(part[key])) sum[key] = (sum[key] ?? 0) + Math.round(part[key]!);
  }
  return sum;
}

/** What a running total has gained over an earlier one. */
export function usageSince(total: Usage, earlier: Usage = {}): Usage {
  const gain = addUsage(total);
  for (const key of FIGURES) if (key in gain) gain[key] = Math.max(0, gain[key]! - (earlier[key] ?? 0));
  return gain;
}
