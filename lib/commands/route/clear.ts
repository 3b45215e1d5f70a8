import { defineCommand } from "../_core/command.ts";
import { changeRoute, ROUTE_FIELDS, routeLines } from "./_route.ts";

export default defineCommand({
  summary: "Remove a harness's route",
  examples: ["teamwork route clear pi"],
  args: ["provider"],
  input: { provider: ROUTE_FIELDS.provider },
  run: ({ provider }, { host }) => changeRoute(host.env, provider, () => []),
  text: routeLines,
});
