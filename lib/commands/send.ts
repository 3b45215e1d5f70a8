import { sendMessage } from "../engine/message.ts";
import { ensureSupervisor } from "../supervisor/presence.ts";
import { defineCommand } from "./_core/command.ts";
import { by, flag, text } from "./_core/fields.ts";

export default defineCommand({
  summary: "Send a message to an agent or to the user",
  examples: ['teamwork send reviewer "Look at the error handling too"'],
  args: ["to", "text"],
  input: {
    to: text("An agent's name, or user"),
    text: text("The message"),
    question: flag("Your task waits for the user's answer; end your turn after asking"),
    by: by(),
  },
  async run({ to, text, question, by }, context) {
    const team = await context.team();
    const task = to === "user" && team.host.env.TEAMWORK_TASK || null;
    const message = await team.write(
      team.identity({ by }),
      (draft) => sendMessage(draft, to, text, { question, task, wakes: true }),
    );
    if (to !== "user") ensureSupervisor(team);
    return { message };
  },
  text: ({ message }) => [`${message.id} to ${message.agent}: ${message.status}`],
});
