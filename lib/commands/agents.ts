import { folderName } from "../engine/names.ts";
import { AGENTS } from "../engine/roster.ts";
import { harnessOf } from "../engine/staffing.ts";
import { defineCommand } from "./_core/command.ts";
import { paint } from "./_core/lines.ts";

export default defineCommand({
  summary: "List the team's agents",
  examples: ["teamwork agents"],
  input: {},
  async run(_input, context) {
    return (await context.team()).read((state) => ({
      agents: state.list(AGENTS).map((agent) => ({
        name: agent.name,
        role: agent.role,
        harness: harnessOf(state, agent)?.harness ?? null,
        folder: `Agents/${folderName(agent.name)}`,
      })),
    }));
  },
  text: ({ agents }) => [
    ["agent", "role", "harness", "folder"].map((heading) => paint("dim", heading)),
    ...agents.map(({ name, role, harness, folder }) => [name, role, harness ?? "-", folder]),
  ],
});
