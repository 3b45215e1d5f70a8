import { addCriterion } from "../../engine/criteria.ts";
import { defineCommand } from "../_core/command.ts";
import { by, optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Record a statement that must hold before the team stops",
  details: "With --check it is verified only by running that command on the base. Without, another role attests it.",
  examples: ['teamwork criteria add --id AC-1 --text "expand undoes shorten" --owner developer --check "npm test"'],
  input: {
    id: optional(text("A name such as AC-1 or AC-login; by default the next number")),
    text: text("What must hold"),
    owner: optional(text("The role that delivers it, and so cannot verify it; by default developer")),
    check: optional(text("The command that verifies it")),
    by: by(),
  },
  async run({ by, ...fields }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => ({ criterion: addCriterion(draft, fields) }));
  },
  text: ({ criterion: { id, text, owner } }) => [`added ${id} (owner ${owner}): ${text}`],
});
