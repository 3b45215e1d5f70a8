import { findDispute, resolve } from "../../engine/dispute-steps.ts";
import { defineCommand } from "../_core/command.ts";
import { force, text } from "../_core/fields.ts";
import { seated, standing, STEP_INPUT } from "./_show.ts";

export default defineCommand({
  summary: "Record the binding ruling of a dispute, as a decision",
  details: "An escalated dispute needs every seat's signature. Before that the CEO may rule alone, unless a party. " +
    "The user may always rule.",
  examples: ['teamwork dispute resolve D-0001 --by ceo --decision "Put the tenant in the key"'],
  args: ["id"],
  input: { ...STEP_INPUT, decision: text("The ruling"), force: force() },
  async run({ id, by, decision, force }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => ({
      dispute: seated(draft, resolve(draft, findDispute(draft, id), decision, force)),
    }));
  },
  text: ({ dispute }) => standing(dispute),
});
