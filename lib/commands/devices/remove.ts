import { removeDevice, requireDevice } from "../../harness/devices/registry.ts";
import { loansTo } from "../../supervisor/devices/loans.ts";
import { defineCommand } from "../_core/command.ts";
import { text } from "../_core/fields.ts";
import { refuseAgents } from "./_device.ts";

export default defineCommand({
  summary: "Forget a device",
  details: "Nothing on the device is touched: its copies of your projects stay in ~/.agents there.",
  examples: ["teamwork devices remove zion"],
  args: ["name"],
  input: { name: text("The device") },
  run({ name }, { host: { env } }) {
    refuseAgents(env);
    const device = requireDevice(env, name);
    removeDevice(env, device);
    return { device, unfinished: loansTo(env, name).map(({ run, team, folder }) => ({ run, team, folder })) };
  },
  text: ({ device, unfinished }) => [
    `Removed ${device.name}.`,
    ...unfinished.map(({ run, team, folder }) => `The work of ${run} (team ${team}) is still there, in ${folder}`),
  ],
});
