import { defineCommand } from "../_core/command.ts";
import { changeRoute, ROUTE_FIELDS, routeLines } from "./_route.ts";

export default defineCommand({
  summary: "Replace the arguments that a harness is launched with, besides ours",
  details: "They go right after its executable from the next launch on, once routing is enabled. No shell expands " +
    "them. Other users can see arguments, so route no secret. Leave session, MCP and permission flags to Teamwork.",
  examples: ["teamwork route set pi -- --mode rpc"],
  args: ["provider", "words"],
  input: ROUTE_FIELDS,
  run: ({ provider, words }, { host }) => changeRoute(host.env, provider, () => words),
  text: routeLines,
});
