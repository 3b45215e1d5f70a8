import { defineCommand } from "../_core/command.ts";
import { routeLines, switchRouting } from "./_route.ts";

export default defineCommand({
  summary: "Use the routes from the next launch on",
  examples: ["teamwork route enable"],
  input: {},
  run: (_input, { host }) => switchRouting(host.env, true),
  text: routeLines,
});
