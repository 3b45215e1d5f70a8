import { bounded } from "../../engine/bounds.ts";
import { readSettings } from "../../store/settings.ts";
import { liveSlots, slotUse } from "../../store/slots.ts";
import { defineCommand } from "../_core/command.ts";
import { limit, optional, text } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";
import { providerName, slotLine, useLine } from "./_show.ts";

export default defineCommand({
  summary: "Show each provider's slots and who holds them",
  examples: ["teamwork slot list"],
  input: { provider: optional(text("Only this provider")), limit: limit(50) },
  async run({ provider, limit }, context) {
    const team = await context.team();
    const only = providerName(provider);
    const live = liveSlots(team).filter((slot) => slot.provider === (only ?? slot.provider));
    const [slots, omitted] = bounded(live, limit);
    return { providers: slotUse(readSettings(team), live, only), slots, omitted };
  },
  text: ({ providers, slots, omitted }) => [
    ...providers.flatMap((use) => [
      useLine(use),
      ...slots.filter((slot) => slot.provider === use.provider).map((slot) => `  ${slotLine(slot)}`),
    ]),
    omittedNote(omitted),
  ],
});
