import { EXIT, Refusal } from "../../engine/refusal.ts";
import { removeFile } from "../../platform/file-tree.ts";
import { replaceFile, subfolders } from "../../platform/files.ts";
import type { Env } from "../../platform/host.ts";
import { readJson } from "../../platform/json-file.ts";
import { stateFolder } from "../../platform/user-folders.ts";

/** How a device is reached: an OpenSSH destination, or a command prefix that runs a program there. */
export type Route = { ssh: string; exec?: undefined } | { exec: string; ssh?: undefined };

/** A machine that agents can run on. Devices belong to the user, not to a team. */
export type Device = Route & {
  name: string;
  /** The most agents of one team that run there at once. */
  capacity: number;
};

export const USUAL_CAPACITY = 4;

const NAME = /^[A-Za-z0-9][\w.-]{0,62}$/;

/** The local folder for all that is kept about a device. */
export function deviceFolder(env: Env, name: string): string {
  return `${stateFolder(env)}/devices/${name}`;
}

/** The device of this name, if the user has added one. */
export function findDevice(env: Env, name: string): Device | undefined {
  return NAME.test(name) ? readJson(`${deviceFolder(env, name)}/device.json`) : undefined;
}

/** The device of this name, or a refusal. */
export function requireDevice(env: Env, name: string): Device {
  const device = findDevice(env, name);
  if (device) return device;
  const hint = "See them with `teamwork devices list`, or add it with `teamwork devices add NAME`.";
  throw new Refusal("unknown-device", `there is no device named ${JSON.stringify(name)}`, hint);
}

/** Every device, by name. */
export function allDevices(env: Env): Device[] {
  return subfolders(deviceFolder(env, "")).flatMap((name) => findDevice(env, name) ?? []);
}

/** Refuses a name or a route that could be taken for something else. */
function assertWellFormed({ name, ssh, exec }: Device): void {
  const refuse = (message: string, hint: string): never => {
    throw new Refusal("bad-device", message, hint, EXIT.usage);
  };
  if (!NAME.test(name)) {
    const hint = "Use letters, digits, dots and hyphens, as in: teamwork devices add box --ssh me@host";
    refuse(`${JSON.stringify(name)} cannot be a device's name`, hint);
  }
  if (ssh !== undefined && !/^[\w[][\w.:@/%[\]-]*$/.test(ssh)) {
    const hint = "Give a Host of your SSH configuration, USER@HOST or ssh://USER@HOST:PORT.";
    refuse(`${JSON.stringify(ssh)} is not an SSH destination`, hint);
  }
  if (exec?.trim() === "") refuse("--exec needs a command", "For example: --exec 'docker exec -i NAME'");
}

/** Adds a device, or replaces the one of that name. */
export function saveDevice(env: Env, device: Device): void {
  assertWellFormed(device);
  replaceFile(`${deviceFolder(env, device.name)}/device.json`, JSON.stringify(device), 0o600);
}

/** Forgets a device. What is known of its unfinished runs stays, for when it is added again. */
export function removeDevice(env: Env, { name }: Device): void {
  removeFile(`${deviceFolder(env, name)}/device.json`);
}
