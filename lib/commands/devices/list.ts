import { allDevices } from "../../harness/devices/registry.ts";
import { defineCommand } from "../_core/command.ts";
import { paint } from "../_core/lines.ts";
import { routeOf } from "./_device.ts";

export default defineCommand({
  summary: "Show your devices, without contacting them",
  examples: ["teamwork devices list"],
  input: {},
  run: (_input, { host }) => ({ devices: allDevices(host.env) }),
  text: ({ devices }) =>
    devices.length === 0 ? ["No devices. Add one with: teamwork devices add NAME"] : [
      ["device", "capacity", "reached by"].map((heading) => paint("dim", heading)),
      ...devices.map((device) => [device.name, String(device.capacity), routeOf(device)]),
    ],
});
