import { DISPUTES, UNRESOLVED } from "../../engine/dispute.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, limit } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";
import { clippedFields, labelled } from "../_shared/labelled.ts";
import { seated, standing } from "./_show.ts";

export default defineCommand({
  summary: "List disputes, newest first",
  examples: ["teamwork dispute list --open --full"],
  input: { open: flag("Only those that are not resolved"), limit: limit(20), full: flag("Print every round whole") },
  async run({ open, limit, full }, context) {
    return (await context.team()).read((state) => {
      const status = open ? UNRESOLVED : undefined;
      const disputes = state.list(DISPUTES, { status, order: "newest", limit }).map((one) => seated(state, one));
      return { disputes: clippedFields(disputes, full), omitted: state.count(DISPUTES, { status }) - disputes.length };
    });
  },
  text: ({ disputes, omitted }, { full }) => [
    disputes.length === 0 && "no disputes",
    ...disputes.flatMap((dispute) => {
      const { task, position, ruling, status } = dispute;
      const rounds = Object.fromEntries(dispute.rounds.map(({ number, by, text }) => [`r${number} ${by}`, text]));
      const outcome = { [status === "resolved" ? "ruling" : "proposed ruling"]: ruling };
      return [...standing(dispute), ...labelled(full ? { task, position, ...rounds, ...outcome } : outcome)];
    }),
    omittedNote(omitted),
  ],
});
