import { defineCommand } from "../_core/command.ts";
import { text, withDefault } from "../_core/fields.ts";
import { addDebater } from "./_debate.ts";
import { flowInput, writeFlow } from "./_flow.ts";

export default defineCommand({
  summary: "Add a debater to a debate that has not started",
  examples: ['teamwork flow add-debater security-review code-agent --role "security expert"'],
  args: ["flow", "agent"],
  short: { r: "role" },
  input: {
    flow: flowInput(),
    agent: text("The debater's name"),
    role: withDefault(text("The perspective that it argues from"), ""),
  },
  run: ({ flow, agent, role }, context) =>
    writeFlow(context, flow, ["debate"], (draft, flow) => {
      addDebater(draft, flow, agent, role);
      return { agent, role };
    }),
  text: ({ agent, role }) => [`✅ Added debater ${agent}${role && ` (${role})`}`],
});
