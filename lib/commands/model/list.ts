import { agentId, AGENTS, roleOf } from "../../engine/roster.ts";
import { modelFor } from "../../engine/settings.ts";
import { readSettings } from "../../store/settings.ts";
import { defineCommand } from "../_core/command.ts";
import { modelRow } from "./_show.ts";

export default defineCommand({
  summary: "Show every agent's model",
  details: "It also lists the models that are set for agents and roles that have yet to join.",
  examples: ["teamwork model list"],
  input: {},
  async run(_input, context) {
    const team = await context.team();
    const settings = readSettings(team);
    return team.read((state) => {
      const roster = state.list(AGENTS);
      const absent = [...settings.roleModels.keys(), ...settings.agentModels.keys()]
        .filter((id) => !roster.some(({ name, role }) => agentId(name) === id || role === id))
        .map((name) => ({ name, role: roleOf(state, name) }));
      return {
        agents: [...roster, ...absent].map(({ name, role }) => ({ name, role, ...modelFor(settings, { name, role }) })),
      };
    });
  },
  text: ({ agents }) => agents.map(modelRow),
});
