import { type Kind, kind } from "./state.ts";

/** The machines on which a team's agents run, unless they are pinned to one. */
export interface DevicePool {
  devices: string[];
  /** The URL or path from which a device gets the code; `null` means the project's `origin`. */
  repo: string | null;
}

export const DEVICE_POOL_ID = "pool";

export const DEVICE_POOL: Kind<DevicePool> = kind<DevicePool>("device-pool", { devices: [], repo: null });
