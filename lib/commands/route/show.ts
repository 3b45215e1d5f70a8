import { readRouting } from "../../store/routes.ts";
import { defineCommand } from "../_core/command.ts";
import { optional } from "../_core/fields.ts";
import { keyOf, ROUTE_FIELDS, routeLines, routeStatus } from "./_route.ts";

export default defineCommand({
  summary: "Show a harness's route, or all routes",
  examples: ["teamwork route show pi --json"],
  args: ["provider"],
  input: { provider: optional(ROUTE_FIELDS.provider) },
  run({ provider }, { host }) {
    const key = provider === undefined ? undefined : keyOf(provider);
    const status = routeStatus(host.env, readRouting(host.env));
    return key === undefined ? status : { ...status, routes: { [key]: status.routes[key] ?? [] } };
  },
  text: routeLines,
});
