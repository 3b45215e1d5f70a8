import { EXIT } from "../../engine/refusal.ts";
import { allDevices, requireDevice } from "../../harness/devices/registry.ts";
import { checkDevice } from "../../supervisor/devices/check.ts";
import { defineCommand } from "../_core/command.ts";
import { integer, list, optional, withDefault } from "../_core/fields.ts";
import { block, paint } from "../_core/lines.ts";

export default defineCommand({
  summary: "Connect to devices and show what they have",
  details: "It also ends what a cut-off run left running there, and keeps its late work on a rescue ref. " +
    "It exits 1 unless every device is ready.",
  examples: ["teamwork devices check", "teamwork devices check gpu --timeout 600"],
  args: ["names"],
  input: {
    names: optional(list("The devices; by default, all")),
    timeout: withDefault(integer("How many seconds a device may take to give a shell", 1), 60),
  },
  async run({ names, timeout }, { host }) {
    const devices = names?.length ? names.map((name) => requireDevice(host.env, name)) : allDevices(host.env);
    return { devices: await Promise.all(devices.map((device) => checkDevice(device, host, timeout * 1000))) };
  },
  text: ({ devices }) =>
    devices.length === 0 ? ["No devices. Add one with: teamwork devices add NAME"] : devices.flatMap((found) => [
      `${found.name}: ${paint(found.state === "ready" ? "green" : "red", found.state)}`,
      ...found.state !== "ready" ? block(`${found.error}\n${found.hint}`) : [
        `  ${found.system}, home ${found.home}`,
        `  harnesses on PATH: ${found.harnesses.join(", ") || "none"}`,
        `  tools over MCP: ${found.tools ? "yes" : "no, so only final messages count"}`,
        ...found.rescued.map(({ run, repository, ref }) =>
          `  the late work of ${run} is kept in ${ref} of ${repository}`
        ),
      ],
    ]),
  exitCode: ({ devices }) => devices.every(({ state }) => state === "ready") ? EXIT.ok : EXIT.error,
});
