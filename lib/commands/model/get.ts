import { modelFor } from "../../engine/settings.ts";
import { readSettings } from "../../store/settings.ts";
import { modelTarget } from "../../workflow/models.ts";
import { defineCommand } from "../_core/command.ts";
import { text } from "../_core/fields.ts";
import { modelRow } from "./_show.ts";

export default defineCommand({
  summary: "Show the model of a role or an agent, and where it is set",
  examples: ["teamwork model get developer-1"],
  args: ["name"],
  input: { name: text("A role or an agent") },
  async run({ name }, context) {
    const team = await context.team();
    const target = await team.read((state) => modelTarget(state, name));
    return { ...target, ...modelFor(readSettings(team), target) };
  },
  text: (result) => [modelRow(result)],
});
