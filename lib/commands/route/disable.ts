import { defineCommand } from "../_core/command.ts";
import { routeLines, switchRouting } from "./_route.ts";

export default defineCommand({
  summary: "Stop using the routes, and keep them",
  examples: ["teamwork route disable"],
  input: {},
  run: (_input, { host }) => switchRouting(host.env, false),
  text: routeLines,
});
