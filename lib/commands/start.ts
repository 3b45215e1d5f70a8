import { defineCommand } from "./_core/command.ts";
import { START_FIELDS, startedExitCode, startedLines, startTeam } from "./_shared/start-team.ts";

export default defineCommand({
  summary: "Launch the agents to work, review and land the team's tasks",
  details: "Without --watch, the supervisor runs in the background until the team settles. " +
    "After a stop or a crash, it takes up the same sessions again.",
  examples: ["teamwork start --watch", "teamwork start --max-parallel 8 --budget-usd 20"],
  input: START_FIELDS,
  run: async (input, context) => startTeam(await context.team(), input, context.io),
  text: startedLines,
  exitCode: startedExitCode,
});
