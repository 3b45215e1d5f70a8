import { asRefusal } from "../../engine/refusal.ts";
import { allHarnesses } from "../../harness/catalog.ts";
import { connect, findPrograms, requirePrograms } from "../../harness/devices/connection.ts";
import type { Device } from "../../harness/devices/registry.ts";
import { canBridgeTools } from "../../harness/devices/tool-bridge.ts";
import type { Host } from "../../platform/host.ts";
import { type Rescue, takeBackAbandoned, withDevice } from "./take-back.ts";

type Trouble = "unreachable" | "not-on-path" | "not-posix" | "failed";

/** What a look at a device found. */
export type DeviceReport =
  | {
    name: string;
    state: "ready";
    system: string;
    home: string;
    harnesses: string[];
    tools: boolean;
    rescued: Rescue[];
  }
  | { name: string; state: Trouble; error: string; hint: string };

const TROUBLES: Readonly<Record<string, Trouble>> = {
  "device-unreachable": "unreachable",
  "device-lost": "unreachable",
  "device-not-posix": "not-posix",
  "not-on-path": "not-on-path",
};

/** Connects to a device, sees what it has, and takes back what cut-off runs have left there. */
export async function checkDevice(device: Device, host: Host, timeoutMs: number): Promise<DeviceReport> {
  const { name } = device;
  try {
    await using connection = await connect(device, host.env, AbortSignal.timeout(timeoutMs));
    await requirePrograms(connection, ["git"]);
    await connection.shell.call(["git", "version"]);
    const found = await findPrograms(connection, allHarnesses().flatMap(({ executable }) => executable ?? []));
    return {
      name,
      state: "ready",
      system: connection.system,
      home: connection.home,
      harnesses: allHarnesses().filter(({ executable = "" }) => found.has(executable)).map(({ name }) => name),
      tools: await canBridgeTools(connection),
      rescued: await withDevice(host.env, name, () => takeBackAbandoned(connection, host)),
    };
  } catch (error) {
    const { code, message, hint } = asRefusal(error);
    return { name, state: TROUBLES[code] ?? "failed", error: message, hint };
  }
}
