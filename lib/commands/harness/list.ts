import { AGENTS } from "../../engine/roster.ts";
import { harnessOf } from "../../engine/staffing.ts";
import { harnessesOnPath } from "../../harness/catalog.ts";
import { defineCommand } from "../_core/command.ts";
import { paint } from "../_core/lines.ts";

export default defineCommand({
  summary: "Show each agent's harness, and which are installed",
  examples: ["teamwork harness list"],
  input: {},
  async run(_input, context) {
    const agents = await (await context.team()).read((state) =>
      state.list(AGENTS).map((agent) => ({ agent: agent.name, choice: harnessOf(state, agent) }))
    );
    return { agents, installed: harnessesOnPath(context.host.env).map(({ name }) => name) };
  },
  text: ({ agents, installed }) => [
    ["agent", "harness", "mode", "options"].map((heading) => paint("dim", heading)),
    ...agents.map(({ agent, choice }) => {
      const { harness = "-", mode = "-", ...options } = choice ?? {};
      return [agent, harness, mode, Object.entries(options).map(([name, value]) => `${name}: ${value}`).join(", ")];
    }),
    `installed: ${installed.join(", ") || "none"}`,
  ],
});
