import { bounded } from "../../engine/bounds.ts";
import { firingsOf, requireMonitor } from "../../engine/monitor.ts";
import { defineCommand } from "../_core/command.ts";
import { limit, text } from "../_core/fields.ts";
import { omittedNote, paintState } from "../_core/lines.ts";

export default defineCommand({
  summary: "List the times that a monitor fired, newest first",
  details: "ok means that its agent ran to the end. skipped means that none could be launched; it is tried again.",
  examples: ["teamwork monitors runs sweep"],
  args: ["name"],
  input: { name: text("The monitor"), limit: limit(20) },
  async run({ name, limit }, context) {
    const all = await (await context.team()).read((state) => firingsOf(state, requireMonitor(state, name), 0));
    const [runs, omitted] = bounded(all, limit);
    return { runs, omitted };
  },
  text: ({ runs, omitted }, { name }) => [
    runs.length === 0 && `${name} has not fired.`,
    ...runs.map(({ at, status, run, error }) => [at, paintState(status), run ?? "-", error ?? ""]),
    omittedNote(omitted),
  ],
});
