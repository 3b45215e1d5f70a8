import { untilAborted } from "../platform/wait.ts";
import { defineCommand, facesOf, usageError } from "./_core/command.ts";
import { integer, withDefault } from "./_core/fields.ts";
import { announceDashboard } from "./_shared/browser.ts";

const HIGHEST_PORT = 65_535;

export default defineCommand({
  summary: "Open the team's live dashboard in a browser",
  details: "It listens on 127.0.0.1 until Ctrl-C, and starts no agent by itself. " +
    "Its address holds a secret: whoever has it can act as you.",
  examples: ["teamwork ui", "teamwork ui --port 4400"],
  input: { port: withDefault(integer("The port to listen on; 0 takes any free one"), 0) },
  async run({ port }, context) {
    if (port > HIGHEST_PORT) throw usageError("ui", `--port must be at most ${HIGHEST_PORT}`);
    const dashboard = await facesOf(context).web(context, port);
    const signal = context.io.interrupted();
    announceDashboard(dashboard, context);
    await untilAborted(signal);
    await dashboard.close();
    return { closed: true };
  },
  text: () => ["The dashboard is closed."],
});
