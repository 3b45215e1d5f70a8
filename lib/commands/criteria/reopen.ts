import { reopenCriterion, resolveCriterion } from "../../engine/criteria.ts";
import { defineCommand } from "../_core/command.ts";
import { by, optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Clear a criterion's verification",
  examples: ['teamwork criteria reopen AC-1 --by tester --reason "It fails on an empty list"'],
  args: ["id"],
  input: { id: text("The criterion's id, or part of its text"), reason: optional(text("Why")), by: by() },
  async run({ id, reason, by }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => ({
      criterion: reopenCriterion(draft, resolveCriterion(draft, id), reason),
    }));
  },
  text: ({ criterion: { id, text } }) => [`reopened ${id}: ${text}`],
});
