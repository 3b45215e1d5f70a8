import { type Kind, kind, type State } from "./state.ts";

/** The machines on which a team's agents run, unless they are pinned to one. */
export interface DevicePool {
  devices: string[];
  /** The URL or path from which a device gets the code; `null` means the project's `origin`. */
  repo: string | null;
}

export const DEVICE_POOL_ID = "pool";

export const DEVICE_POOL: Kind<DevicePool> = kind<DevicePool>("device-pool", { devices: [], repo: null });

/** The team's pool. An empty one means that agents run on this machine. */
export function devicePoolOf(state: State): DevicePool {
  return state.get(DEVICE_POOL, DEVICE_POOL_ID) ?? { devices: [], repo: null };
}

/** How the error of a run begins whose device went out of reach after the agent had started. */
export const LOST_CONNECTION = "lost the connection";
