import { findSkill, shareSkill } from "../../engine/team-skill-steps.ts";
import { defineCommand } from "../_core/command.ts";
import { by, list, optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Send the agents of some roles a message about a skill",
  examples: ["teamwork skill share add-migration --by developer --to developer,tester"],
  args: ["name"],
  input: {
    name: text("The skill's name or id"),
    to: optional(list("The roles to tell; by default, the one that owns it")),
    by: by(),
  },
  async run({ name, to = [], by }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => shareSkill(draft, findSkill(draft, name), to));
  },
  text: ({ skill, told }) => [`shared ${skill.key}; told ${told.join(", ") || "nobody new"}`],
});
