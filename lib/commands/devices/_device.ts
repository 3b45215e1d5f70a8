import { launchedRefusal } from "../../engine/actor.ts";
import type { Device } from "../../harness/devices/registry.ts";
import type { Env } from "../../platform/host.ts";

/** How a device is reached, in a few words. */
export function routeOf({ ssh, exec }: Device): string {
  return ssh === undefined ? `exec: ${exec}` : `ssh ${ssh}`;
}

/** Where the project's code goes is for the user to say. */
export function refuseAgents(env: Env): void {
  if (env.TEAMWORK_AGENT) throw launchedRefusal("change devices");
}
