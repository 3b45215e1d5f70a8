import { usageError } from "../_core/command.ts";

const SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** The seconds in `30s`, `5m`, `2h` or `1d`. `path` names the command in the refusal. */
export function intervalSeconds(path: string, typed: string): number {
  const [, count, unit] = /^([1-9]\d{0,5})([smhd])$/.exec(typed) ?? [];
  if (!unit) throw usageError(path, `the interval must be like 30s, 5m, 2h or 1d, not "${typed}"`);
  return Number(count) * SECONDS[unit];
}
