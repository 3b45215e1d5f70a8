import type { Env } from "../platform/host.ts";

function seconds(env: Env, name: string, usual: number): number {
  return (Number(env[name]) > 0 ? Number(env[name]) : usual) * 1000;
}

/** How long an agent may be silent before it is nudged, and again before it is restarted. Long enough for a suite. */
export function stallMs(env: Env): number {
  return seconds(env, "TEAMWORK_STALL_SECONDS", 900);
}

/** How long a harness may take over its first output. One that takes longer is waiting for input nobody will give. */
export function firstOutputMs(env: Env): number {
  return Math.min(stallMs(env), 120_000);
}

/** The pause before the next try, after so many refusals in a row by a harness that gave no time of its own. */
export function retryMs(env: Env, refusals: number): number {
  return Math.min(seconds(env, "TEAMWORK_RETRY_SECONDS", 15) * 2 ** (refusals - 1), 30 * 60_000);
}
