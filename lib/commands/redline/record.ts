import { recordRedLine } from "../../engine/red-line-steps.ts";
import { defineCommand } from "../_core/command.ts";
import { by, optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Record an action that crosses a red line",
  details: "The team cannot stop until the CEO or the user closes it.",
  examples: ['teamwork redline record --by developer --action "Force-push main" --why "It destroys history"'],
  input: {
    action: text("What was asked for or attempted"),
    why: text("Why it is a red line"),
    alternative: optional(text("The safe way")),
    authorized: optional(text("What the user allowed, if anything")),
    by: by(),
  },
  async run({ by, ...input }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => ({ redLine: recordRedLine(draft, input) }));
  },
  text: ({ redLine: { id } }) => [`recorded ${id}; the CEO or the user closes it with: teamwork redline close ${id}`],
});
