import { Refusal } from "../../engine/refusal.ts";
import { readRouting, routingOverride } from "../../store/routes.ts";
import { defineCommand } from "../_core/command.ts";
import { paint } from "../_core/lines.ts";
import { routeLines, routeStatus } from "./_route.ts";

export default defineCommand({
  summary: "Show whether routes are in use, and why",
  details: "TEAMWORK_CLI_ARGV_ROUTING outranks the saved switch: 1, true or on turns routing on, and all else off.",
  examples: ["teamwork route status --json"],
  input: {},
  run(_input, { host: { env } }) {
    try {
      return { ...routeStatus(env, readRouting(env)), problem: null };
    } catch (error) {
      // Turned off by the environment, a broken file stops nothing.
      if (!(error instanceof Refusal) || !["off", "invalid"].includes(routingOverride(env))) throw error;
      return { ...routeStatus(env, undefined), problem: error.message };
    }
  },
  text: (status) => [...routeLines(status), status.problem && paint("yellow", `warning: ${status.problem}`)],
});
