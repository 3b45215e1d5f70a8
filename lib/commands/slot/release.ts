import { refuseUnlessForced } from "../../engine/override.ts";
import { releaseSlot } from "../../store/slots.ts";
import { defineCommand } from "../_core/command.ts";
import { by, force } from "../_core/fields.ts";
import { foreignSlot, holderOf, providerName, SLOT_INPUT } from "./_show.ts";

export default defineCommand({
  summary: "Give a slot back",
  details: "Only its holder, the CEO and the user may. Having no slot is no error.",
  examples: ["teamwork slot release --agent developer-1"],
  input: { ...SLOT_INPUT, force: force(), by: by() },
  async run({ agent, provider, force, by }, context) {
    const team = await context.team();
    // A holder may be off the roster, and can still give its own slot back.
    const who = team.identity(by === agent ? { agent } : { by });
    const holder = await team.write(who, (draft) => {
      const { name } = holderOf(draft, agent);
      const refusal = foreignSlot(draft.actor, name);
      if (refusal) refuseUnlessForced(draft, force, `slot of ${name}`, refusal);
      return name;
    });
    return { released: await releaseSlot(team, holder, providerName(provider)) };
  },
  text: ({ released }, { agent }) =>
    released.length === 0
      ? [`${agent} has no slot`]
      : released.map((slot) => `released: ${slot.agent} on ${slot.provider}`),
});
