import { type DevicePool, devicePoolOf } from "../engine/device-pool.ts";
import type { HarnessChoice } from "../engine/harness-choice.ts";
import { Refusal } from "../engine/refusal.ts";
import { AGENTS } from "../engine/roster.ts";
import { harnessOf } from "../engine/staffing.ts";
import { assertLaunchable, assertMode, harnessesOnPath } from "../harness/catalog.ts";
import { findDevice, requireDevice } from "../harness/devices/registry.ts";
import type { Env } from "../platform/host.ts";
import { readSettings } from "../store/settings.ts";
import type { Team } from "../store/team.ts";

/** Refuses a choice that could not be launched. One on a device is looked for there, when it starts. */
export function assertUsable({ harness, mode, device }: HarnessChoice, env: Env): void {
  if (!device) return assertLaunchable(harness, mode, env);
  requireDevice(env, device);
  assertMode(harness, mode);
}

/** Refuses to start a team in which nobody can be launched, or somebody's harness is missing. */
export async function assertStartable(team: Team): Promise<void> {
  readSettings(team);
  const { env } = team.host;
  const { choices, pool } = await team.read((state) => ({
    choices: state.list(AGENTS).map((agent) => ({ stopped: agent.stopped, choice: harnessOf(state, agent) })),
    pool: devicePoolOf(state),
  }));
  if (!choices.some(({ choice }) => choice)) {
    const installed = harnessesOnPath(team.host.env).map(({ name }) => name);
    const hint = `Choose one: teamwork harness set all ${installed[0] ?? "HARNESS"} --mode edit ` +
      `(installed: ${installed.join(", ") || "none"})`;
    throw new Refusal("no-harness", "no agent of this team has a harness", hint);
  }

  const pooled = poolDevice(pool, env);
  for (const { stopped, choice } of choices) {
    if (choice && !stopped) assertUsable({ ...choice, device: choice.device ?? pooled }, env);
  }
}

/** The device on which to look for a harness that is pinned to none. One that was removed does not ground the pool. */
export function poolDevice({ devices }: DevicePool, env: Env): string | undefined {
  return devices.find((name) => findDevice(env, name)) ?? devices[0];
}
