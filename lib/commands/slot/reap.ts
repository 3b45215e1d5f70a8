import { plural, sample } from "../../engine/text.ts";
import { reapSlots } from "../../store/slots.ts";
import { defineCommand } from "../_core/command.ts";
import { optional, text } from "../_core/fields.ts";
import { providerName } from "./_show.ts";

export default defineCommand({
  summary: "Drop slots that have lapsed or whose process has ended",
  details: "Such slots already count as free. This tidies them away, and wakes whoever waits for one.",
  examples: ["teamwork slot reap"],
  input: { provider: optional(text("Only this provider")) },
  async run({ provider }, context) {
    return { reaped: await reapSlots(await context.team(), providerName(provider)) };
  },
  text: ({ reaped }) => [
    `reaped ${plural(reaped.length, "slot")}${reaped.length > 0 ? ": " : ""}${
      sample(reaped.map(({ agent }) => agent))
    }`,
  ],
});
