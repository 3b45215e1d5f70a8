import { EXIT, Refusal } from "../engine/refusal.ts";
import { attach } from "../supervisor/attach.ts";
import { defineCommand } from "./_core/command.ts";
import { text, workspace } from "./_core/fields.ts";
import { openAddress } from "./_shared/address.ts";

export default defineCommand({
  summary: "Open an agent's session in its harness's own interface",
  details: "Nothing launches the agent while you are in there; messages wait. Quit the interface to hand the session " +
    "back, with all that you said in it. The harness asks you for permissions in its usual way.",
  examples: ["teamwork attach reviewer"],
  args: ["agent"],
  input: { agent: text("AGENT, TEAM/AGENT or WORKSPACE::TEAM/AGENT"), workspace: workspace() },
  async run({ agent }, context) {
    if (!context.io.ask) {
      throw new Refusal("no-terminal", "attach needs a terminal", "From a script, use: teamwork send", EXIT.usage);
    }
    const { team, name } = await openAddress(context, agent);
    // Ctrl-C is for the interface. We stay to take the session back.
    context.io.interrupted();
    return attach(team, name);
  },
  text: ({ agent, code }) => [`${agent} has its session back${code === 0 ? "" : `; the interface exited ${code}`}.`],
  exitCode: ({ code }) => code === 0 ? EXIT.ok : EXIT.error,
});
