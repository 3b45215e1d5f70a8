import { findDispute, sign } from "../../engine/dispute-steps.ts";
import { defineCommand } from "../_core/command.ts";
import { optional, text } from "../_core/fields.ts";
import { labelled } from "../_shared/labelled.ts";
import { seated, standing, STEP_INPUT } from "./_show.ts";

export default defineCommand({
  summary: "Sign a ruling for one seat of the tribunal",
  examples: ['teamwork dispute sign D-0001 --by ceo --decision "Put the tenant in the key"'],
  args: ["id"],
  input: {
    ...STEP_INPUT,
    decision: optional(text("The ruling that is signed; a new one voids the earlier signatures")),
  },
  async run({ id, by, decision }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => ({
      dispute: seated(draft, sign(draft, findDispute(draft, id), decision)),
    }));
  },
  text: ({ dispute }) => [...standing(dispute), ...labelled({ "signed ruling": dispute.ruling })],
});
