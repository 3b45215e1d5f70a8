import { serveMonitors } from "../../supervisor/monitors/loop.ts";
import { defineCommand } from "../_core/command.ts";

export default defineCommand({
  summary: "Run the team's monitors in the foreground, until none is left",
  details: "monitors add and start do this in the background. Use it from a service manager, to outlast a reboot.",
  examples: ["teamwork monitors serve"],
  input: {},
  async run(_input, context) {
    const team = await context.team();
    await serveMonitors(team, context.io.interrupted());
    return { team: team.name };
  },
  text: ({ team }) => [`The monitors of ${team} have ended.`],
});
