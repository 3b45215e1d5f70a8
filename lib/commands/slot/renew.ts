import { Refusal } from "../../engine/refusal.ts";
import { renewSlot } from "../../store/slots.ts";
import { defineCommand } from "../_core/command.ts";
import { ownHolder, providerName, SLOT_INPUT, slotLine } from "./_show.ts";

export default defineCommand({
  summary: "Extend a slot's lease",
  examples: ["teamwork slot renew --agent developer-1"],
  input: SLOT_INPUT,
  async run({ agent, provider }, context) {
    const team = await context.team();
    const { name } = await team.read((state) => ownHolder(state, team.identity(), agent));
    const renewed = await renewSlot(team, name, providerName(provider));
    if (renewed.length > 0) return { renewed };
    throw new Refusal("no-slot", `${name} has no live slot`, `Take one with: teamwork slot acquire --agent ${name}`);
  },
  text: ({ renewed }) => renewed.map((slot) => `renewed: ${slotLine(slot)}`),
});
