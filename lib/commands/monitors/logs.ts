import { firingsOf, requireMonitor } from "../../engine/monitor.ts";
import { defineCommand } from "../_core/command.ts";
import { text } from "../_core/fields.ts";
import { paintState } from "../_core/lines.ts";
import { LOG_FIELDS, logLines, logView } from "../_shared/log-view.ts";

export default defineCommand({
  summary: "Show the output of the agent that a monitor launched last",
  examples: ["teamwork monitors logs sweep"],
  args: ["name"],
  input: { name: text("The monitor"), ...LOG_FIELDS },
  async run({ name, ...options }, context) {
    const team = await context.team();
    const last = await team.read((state) => firingsOf(state, requireMonitor(state, name), 1).at(0) ?? null);
    return { last, ...last?.run ? logView(team, last.run, options) : { lines: [], omitted: 0 } };
  },
  text: ({ last, ...log }, { name }) =>
    last ? [`${last.at} ${paintState(last.status)} ${last.error ?? ""}`, ...logLines(log)] : [`${name} has not fired.`],
});
