import { readyWork } from "../engine/dispatch.ts";
import { plural } from "../engine/text.ts";
import { readSettings } from "../store/settings.ts";
import { liveSlots, slotUse, slotView } from "../store/slots.ts";
import { defineCommand } from "./_core/command.ts";
import { useLine } from "./slot/_show.ts";

export default defineCommand({
  summary: "Show free slots, ready work, and how many lanes to start",
  examples: ["teamwork parallel"],
  input: {},
  async run(_input, context) {
    const team = await context.team();
    const settings = readSettings(team);
    const slots = liveSlots(team);
    const roles = await team.read((state) => readyWork(state, slotView(settings, slots)));
    return { providers: slotUse(settings, slots), roles, start: roles.reduce((sum, { start }) => sum + start, 0) };
  },
  text: ({ providers, roles, start }) => [
    ...providers.map(useLine),
    ...roles.map((
      { role, provider, ready, start },
    ) => [`  ${role}`, `${ready} ready`, `start ${start} on ${provider}`]),
    `start ${plural(start, "lane")}${roles.length === 0 ? ": nothing is ready" : ""}`,
  ],
});
