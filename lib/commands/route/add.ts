import { defineCommand } from "../_core/command.ts";
import { changeRoute, ROUTE_FIELDS, routeLines } from "./_route.ts";

export default defineCommand({
  summary: "Append arguments to a harness's route",
  examples: ["teamwork route add pi -- --verbose"],
  args: ["provider", "words"],
  input: ROUTE_FIELDS,
  run: ({ provider, words }, { host }) => changeRoute(host.env, provider, (old) => [...old, ...words]),
  text: routeLines,
});
