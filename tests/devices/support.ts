import { DEVICE_POOL, DEVICE_POOL_ID } from "../../lib/engine/device-pool.ts";
import { put } from "../../lib/engine/state.ts";
import { quoted } from "../../lib/harness/devices/shell.ts";
import { readLiveRun } from "../../lib/supervisor/live-run.ts";
import { scriptedTeam } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";

/** Text that any careless shell would change, or run. */
export const HOSTILE =
  `It's "quoted", $(touch pwned) \`touch pwned\` $HOME; a\\nb \\ %s\nEOF\n'; touch pwned; ' é 日本語`;

/** Adds a device that is this machine with a home of its own. While `$OUT/NAME.down` exists, it cannot be reached. */
export async function addLocalDevice(box, name, ...options) {
  const home = `${box.root}/${name}'s home`;
  Deno.mkdirSync(home);
  const gate = `[ ! -e ${quoted(`${box.out}/${name}.down`)} ] &&`;
  const prefix = `${gate} exec env ${quoted(`HOME=${home}`, `OUT=${box.out}`, `DEVICE=${name}`)} sh`;
  await box.ok(["devices", "add", name, "--exec", prefix, ...options]);
  return home;
}

/** A scripted team whose developers run on the device `far`. */
export async function teamOnDevice(scripts) {
  const box = await scriptedTeam(scripts);
  box.far = await addLocalDevice(box, "far");
  await box.ok(`harness set developer command --mode edit --command ${box.root}/agent.sh --device far`);
  return box;
}

export async function setPool(box, devices, repo = null) {
  const team = await box.team();
  const pool = put(DEVICE_POOL, DEVICE_POOL_ID, { devices, repo });
  await team.write(team.identity(), (draft) => draft.record({ action: "devices.pool", target: "team" }, pool));
}

/** Breaks the connection of a live run, by ending the process group at this end of it. */
export async function breakConnection(box, run) {
  const team = await box.team();
  const { pid } = await eventually(() => readLiveRun(team, run)?.process);
  Deno.kill(-pid, "SIGKILL");
}

export const rescueRefs = (box) =>
  box.git("for-each-ref", "--format=%(refname)", "refs/teamwork/rescue").split("\n").filter(Boolean);
