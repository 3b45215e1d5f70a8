import { closeRedLine } from "../../engine/red-line-steps.ts";
import { defineCommand } from "../_core/command.ts";
import { by, force, optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Close a red line that is settled",
  details: "Only the CEO and the user may.",
  examples: ['teamwork redline close RL-2027-01-02 --by ceo --reason "Reverted instead"'],
  args: ["id"],
  input: { id: text("The red line's id"), reason: optional(text("How it was settled")), force: force(), by: by() },
  async run({ id, reason, force, by }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => ({ redLine: closeRedLine(draft, id, reason, force) }));
  },
  text: ({ redLine: { id, closedBy } }) => [`${id} closed by ${closedBy}`],
});
