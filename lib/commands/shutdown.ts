import { shutDown } from "../supervisor/stopping.ts";
import { defineCommand } from "./_core/command.ts";
import { workspace } from "./_core/fields.ts";
import { stoppedExitCode, stoppedLines } from "./_shared/stopped.ts";

export default defineCommand({
  summary: "End the team's agents, supervisor and monitors, and those of its child teams",
  details: "Work and sessions are kept for the next start. It exits 1 if a process could not be ended.",
  examples: ["teamwork shutdown --workspace ."],
  input: { workspace: workspace() },
  async run(_input, context) {
    const team = await context.team();
    return shutDown(team, team.identity());
  },
  text: stoppedLines,
  exitCode: stoppedExitCode,
});
