import { refuseLaunched } from "../../engine/actor.ts";
import { MONITORS, requireMonitor } from "../../engine/monitor.ts";
import { remove } from "../../engine/state.ts";
import { endMonitorProcess } from "../../supervisor/monitors/process.ts";
import { defineCommand } from "../_core/command.ts";
import { text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Remove a monitor, and end its agent if that is running",
  examples: ["teamwork monitors remove sweep"],
  args: ["name"],
  input: { name: text("The monitor") },
  async run({ name }, context) {
    const team = await context.team();
    const left = await team.write(team.identity(), (draft) => {
      refuseLaunched(draft.actor, "remove a monitor");
      draft.record({ action: "monitor.remove", target: name }, remove(MONITORS, requireMonitor(draft, name).name));
      return draft.count(MONITORS);
    });
    if (left === 0) await endMonitorProcess(team);
    return { removed: name };
  },
  text: ({ removed }) => [`Removed the monitor ${removed}.`],
});
