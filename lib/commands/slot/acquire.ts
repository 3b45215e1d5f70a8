import { EXIT, Refusal } from "../../engine/refusal.ts";
import { capOf, providerFor } from "../../engine/settings.ts";
import { readSettings } from "../../store/settings.ts";
import {
  liveSlots,
  nextLapse,
  type Slot,
  type SlotRequest,
  slotsFolder,
  slotsOf,
  tryAcquireSlot,
} from "../../store/slots.ts";
import type { Team } from "../../store/team.ts";
import { Alarm } from "../../supervisor/alarm.ts";
import { defineCommand } from "../_core/command.ts";
import { decimal, optional, text, withDefault } from "../_core/fields.ts";
import { ownHolder, providerName, SLOT_INPUT, slotLine } from "./_show.ts";

async function waitForSlot(team: Team, request: SlotRequest, seconds: number): Promise<Slot | undefined> {
  const deadline = performance.now() + seconds * 1000;
  // Watching begins before the first try, so that a slot freed in between is not missed.
  using alarm = new Alarm();
  alarm.watch(slotsFolder(team));
  alarm.watch(team.paths.folder, "Settings.json");
  for (;;) {
    const lapse = nextLapse(liveSlots(team));
    const slot = await tryAcquireSlot(team, request);
    const left = deadline - performance.now();
    if (slot || left <= 0) return slot;
    await alarm.wait(Math.max(1, Math.min(left, lapse - team.host.now().getTime())));
  }
}

export default defineCommand({
  summary: "Take one of a provider's slots",
  details: "An agent that has one renews it. Exits 3 when none is free.",
  examples: ["teamwork slot acquire --agent developer-1 --provider anthropic --wait 60"],
  input: {
    ...SLOT_INPUT,
    task: optional(text("The task that it is for")),
    wait: withDefault(decimal("Wait up to this many seconds for a free one"), 0),
  },
  async run({ agent, provider: typed, task, wait }, context) {
    const team = await context.team();
    const holder = await team.read((state) => ownHolder(state, team.identity(), agent));
    const settings = readSettings(team);
    const provider = providerName(typed) ?? slotsOf(liveSlots(team), holder.name).at(0)?.provider ??
      providerFor(settings, holder);
    const request = { agent: holder.name, provider, task };
    const slot = await (wait > 0 ? waitForSlot(team, request, wait) : tryAcquireSlot(team, request));
    if (slot) return { slot };
    const message = `${provider} has no free slot; its cap is ${capOf(settings, provider)}`;
    const hint = `Wait with --wait SECONDS, or raise the cap in ${team.paths.settings}`;
    throw new Refusal("no-free-slot", message, hint, EXIT.nothing);
  },
  text: ({ slot }) => [`acquired: ${slotLine(slot)}`],
});
