import type { Spend } from "../../engine/run.ts";

const COUNT = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const TIME = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });
const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });

/** `10,000`. */
export function count(number: number): string {
  return COUNT.format(number);
}

/** `$0.42`. Where some runs gave no cost, the figure is a lower bound, and says so. */
export function dollars(microUsd: number | null, unpriced = 0): string {
  if (microUsd === null) return "unknown";
  return `${unpriced > 0 ? "≥ " : ""}$${(microUsd / 1e6).toFixed(microUsd > 0 && microUsd < 1e4 ? 4 : 2)}`;
}

/** Input and output together, or `null` if no harness gave either. */
export function tokensOf({ inputTokens, outputTokens }: Spend): number | null {
  return inputTokens === null && outputTokens === null ? null : (inputTokens ?? 0) + (outputTokens ?? 0);
}

/** `12.3K`. */
export function compact(number: number | null): string {
  return number === null ? "unknown" : COMPACT.format(number);
}

/** `14:03:22`, behind its date unless that is today. */
export function clock(time: string | number): string {
  const date = new Date(time);
  return (date.toDateString() === new Date().toDateString() ? "" : `${DAY.format(date)}, `) + TIME.format(date);
}

/** A commit as people quote it. */
export function short(commit: string): string {
  return commit.slice(0, 7);
}
