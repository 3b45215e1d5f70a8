import { createSkill } from "../../workflow/create-skill.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { by, flag, optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Write a repeated flow down as .agents/skills/NAME/SKILL.md",
  details: "The file goes into the checkout that you stand in. On the base branch it is refused, with exit code 2.",
  examples: ['teamwork skill create --by developer --name add-migration --for "Changing the database schema"'],
  input: {
    name: text("Lower-case words joined by hyphens"),
    for: text("When to use it"),
    role: optional(text("The role that owns it; by default, the actor's")),
    body: optional(text("The instructions, in Markdown; by default, an outline to fill in")),
    bodyFile: optional(text("A file that holds the instructions")),
    force: flag("Replace a file that is already there"),
    allowMain: flag("Write it on the base branch"),
    by: by(),
  },
  async run({ name, for: description, role, body, bodyFile, force, allowMain, by }, context) {
    if (body !== undefined && bodyFile !== undefined) throw usageError("skill create", "give --body or --body-file");
    const team = await context.team();
    const file = { body, bodyFile, overwrite: force, allowBase: allowMain };
    return createSkill(team, team.identity({ by }), { name, description, role }, file);
  },
  text: ({ skill: { id, key }, file }) => [
    `created ${id} ${key} as a draft: ${file}`,
    `Commit it, then tell your peers with: teamwork skill share ${key}`,
  ],
});
