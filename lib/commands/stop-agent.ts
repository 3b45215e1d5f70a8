import { stopAgent } from "../supervisor/stopping.ts";
import { defineCommand } from "./_core/command.ts";
import { text, workspace } from "./_core/fields.ts";
import { openAddress } from "./_shared/address.ts";
import { stoppedExitCode, stoppedLines } from "./_shared/stopped.ts";

export default defineCommand({
  summary: "Stop an agent, keeping its work and its session",
  details: "It returns once no process of the agent, or of a team that it leads, is left. " +
    "The agent stays stopped until you start it or write to it.",
  examples: ["teamwork stop-agent reviewer"],
  args: ["agent"],
  input: { agent: text("AGENT, TEAM/AGENT or WORKSPACE::TEAM/AGENT"), workspace: workspace() },
  async run({ agent }, context) {
    const { team, name } = await openAddress(context, agent);
    return stopAgent(team, team.identity(), name);
  },
  text: stoppedLines,
  exitCode: stoppedExitCode,
});
