import { describeSpend, type Total } from "../../engine/run.ts";
import { plural } from "../../engine/text.ts";

/** `42s`, `3m07s`, `2h15m`. */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const two = (count: number): string => String(Math.floor(count) % 60).padStart(2, "0");
  if (seconds < 60) return `${seconds}s`;
  return seconds < 3600
    ? `${Math.floor(seconds / 60)}m${two(seconds)}s`
    : `${Math.floor(seconds / 3600)}h${two(seconds / 60)}m`;
}

/** `3 runs, 12,345 tokens, $0.42`, and how many runs that cost leaves out. */
export function describeTotal({ runs, unpriced, spend }: Total): string {
  const caveat = unpriced > 0 && spend.microUsd !== null ? ` (${plural(unpriced, "run")} gave no cost)` : "";
  return `${plural(runs, "run")}, ${describeSpend(spend)}${caveat}`;
}

/** The {@link duration} between two ISO 8601 times. */
export function elapsed(from: string, to: string): string {
  return duration(Date.parse(to) - Date.parse(from));
}
