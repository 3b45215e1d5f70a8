import { removeCriterion, resolveCriterion } from "../../engine/criteria.ts";
import { defineCommand } from "../_core/command.ts";
import { by, force, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Remove a criterion",
  details: "Only the CEO and the user may; anyone else gets exit 2.",
  examples: ["teamwork criteria rm AC-1 --by ceo"],
  args: ["id"],
  input: { id: text("The criterion's id, or part of its text"), force: force(), by: by() },
  async run({ id, force, by }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => {
      const criterion = resolveCriterion(draft, id);
      removeCriterion(draft, criterion, force);
      return { criterion };
    });
  },
  text: ({ criterion: { id, text } }) => [`removed ${id}: ${text}`],
});
