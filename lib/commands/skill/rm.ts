import { findSkill, removeSkill } from "../../engine/team-skill-steps.ts";
import { defineCommand } from "../_core/command.ts";
import { by, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Unregister a skill, and leave its file",
  examples: ["teamwork skill rm add-migration --by developer"],
  args: ["name"],
  input: { name: text("The skill's name or id"), by: by() },
  async run({ name, by }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => {
      const skill = findSkill(draft, name);
      removeSkill(draft, skill);
      return { skill };
    });
  },
  text: ({ skill }) => [`unregistered ${skill.key}; ${skill.path} is still there`],
});
