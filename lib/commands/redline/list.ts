import { RED_LINES } from "../../engine/red-line.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, limit } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";
import { clippedFields, labelled } from "../_shared/labelled.ts";

export default defineCommand({
  summary: "List red lines, newest first",
  examples: ["teamwork redline list --open"],
  input: { open: flag("Only those that are not closed"), limit: limit(20), full: flag("Print every field whole") },
  async run({ open, limit, full }, context) {
    return (await context.team()).read((state) => {
      const status = open ? "open" : undefined;
      const redLines = clippedFields(state.list(RED_LINES, { status, order: "newest", limit }), full);
      return { redLines, omitted: state.count(RED_LINES, { status }) - redLines.length };
    });
  },
  text: ({ redLines, omitted }) => [
    redLines.length === 0 && "no red lines",
    ...redLines.flatMap(({ id, agent, closedBy, status, action, why, alternative, authorized, reason }) => [
      `${id} ${status}${closedBy ? ` by ${closedBy}` : ""}, reported by ${agent}`,
      ...labelled({ action, why, alternative, authorized, settled: reason }),
    ]),
    omittedNote(omitted),
  ],
});
