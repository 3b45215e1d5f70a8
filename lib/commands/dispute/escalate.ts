import { escalate, findDispute } from "../../engine/dispute-steps.ts";
import { defineCommand } from "../_core/command.ts";
import { seated, standing, STEP_INPUT } from "./_show.ts";

export default defineCommand({
  summary: "Send a dispute to the tribunal",
  details: "The CEO, CTO and CFO sit unless they are a party. A reviewer fills in, and the user is the last seat.",
  examples: ["teamwork dispute escalate D-0001 --by tester"],
  args: ["id"],
  input: STEP_INPUT,
  async run({ id, by }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => ({
      dispute: seated(draft, escalate(draft, findDispute(draft, id))),
    }));
  },
  text: ({ dispute }) => standing(dispute),
});
