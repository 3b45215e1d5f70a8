import { TEAM_SKILLS } from "../../engine/team-skill.ts";
import { cut } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { limit } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";

export default defineCommand({
  summary: "List the team's skills",
  examples: ["teamwork skill list"],
  input: { limit: limit(50) },
  async run({ limit }, context) {
    return (await context.team()).read((state) => {
      const skills = state.list(TEAM_SKILLS, { limit });
      return { skills, omitted: state.count(TEAM_SKILLS) - skills.length };
    });
  },
  text: ({ skills, omitted }) => [
    skills.length === 0 && "no skills",
    ...skills.map(({ id, key, status, role, description }) => [id, key, status, role, cut(description, 100)]),
    omittedNote(omitted),
  ],
});
