import { defineCommand } from "./_core/command.ts";
import { by, flag, text, workspace } from "./_core/fields.ts";
import { openAddress } from "./_shared/address.ts";
import { send, SEND_FIELDS, sentExitCode, sentLines } from "./_shared/messaging.ts";

export default defineCommand({
  summary: "Send a message to an agent or to the user",
  details: "A running agent is steered, and an idle one is launched. A message from the user also resumes a stopped " +
    "agent, and reopens a teammate's finished or blocked task. It is stored, then delivered, then answered.",
  examples: [
    'teamwork send reviewer "Look at the error handling too"',
    'teamwork send ../api::backend/tester "Which suites are red?" --wait 300',
  ],
  args: ["to", "text"],
  input: {
    to: text("AGENT, TEAM/AGENT, WORKSPACE::TEAM/AGENT or user"),
    text: text("The message"),
    question: flag("Your task waits for the user's answer; end your turn after asking"),
    ...SEND_FIELDS,
    by: by(),
    workspace: workspace(),
  },
  async run({ to, text, question, wait, by }, context) {
    const { team, name } = await openAddress(context, to);
    return send(team, { to: name, text, question, task: team.host.env.TEAMWORK_TASK || null, wait, by }, context.io);
  },
  text: sentLines,
  exitCode: sentExitCode,
});
