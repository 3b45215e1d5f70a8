import { addRound, findDispute } from "../../engine/dispute-steps.ts";
import { EXIT } from "../../engine/refusal.ts";
import { tunable } from "../../engine/settings.ts";
import { defineCommand } from "../_core/command.ts";
import { text } from "../_core/fields.ts";
import { seated, standing, STEP_INPUT } from "./_show.ts";

export default defineCommand({
  summary: "Add a rebuttal to a dispute",
  details: "There are three rounds. A fourth is not stored: it sends the dispute to the tribunal and exits 2.",
  examples: ['teamwork dispute round D-0001 --by architect --message "Ids are unique per tenant"'],
  args: ["id"],
  input: { ...STEP_INPUT, message: text("The rebuttal") },
  async run({ id, by, message }, context) {
    const team = await context.team();
    const maxRounds = tunable(team.host.env, "MAX_DISPUTE_ROUNDS", 3);
    return team.write(team.identity({ by }), (draft) => {
      const { dispute, stored } = addRound(draft, findDispute(draft, id), message, maxRounds);
      return { dispute: seated(draft, dispute), stored };
    });
  },
  text: ({ dispute, stored }) => [
    !stored && "The rounds are used up, so this message was not stored. The tribunal rules now.",
    ...standing(dispute),
  ],
  exitCode: ({ stored }) => stored ? EXIT.ok : EXIT.gate,
});
