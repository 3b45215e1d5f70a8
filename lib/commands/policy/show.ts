import { policyOf } from "../../engine/policy.ts";
import { defineCommand } from "../_core/command.ts";
import { policyLines } from "./_show.ts";

export default defineCommand({
  summary: "Show the team's checks and gates",
  examples: ["teamwork policy show"],
  input: {},
  run: async (_input, context) => ({ policy: await (await context.team()).read(policyOf) }),
  text: policyLines,
});
