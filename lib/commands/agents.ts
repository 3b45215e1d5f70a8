import { relative } from "pathe";
import { AGENTS } from "../engine/roster.ts";
import { harnessOf } from "../engine/staffing.ts";
import { agentFolder } from "../workflow/scaffold.ts";
import { defineCommand } from "./_core/command.ts";
import { paint } from "./_core/lines.ts";

export default defineCommand({
  summary: "List the team's agents and their folders",
  examples: ["teamwork agents"],
  input: {},
  async run(_input, context) {
    const team = await context.team();
    return team.read((state) => ({
      agents: state.list(AGENTS).map((agent) => ({
        name: agent.name,
        role: agent.role,
        harness: harnessOf(state, agent)?.harness ?? null,
        folder: relative(team.project, agentFolder(team, agent.name)),
      })),
    }));
  },
  text: ({ agents }) => [
    ["agent", "role", "harness", "folder"].map((heading) => paint("dim", heading)),
    ...agents.map(({ name, role, harness, folder }) => [name, role, harness ?? "-", folder]),
  ],
});
