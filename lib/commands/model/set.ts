import { Refusal } from "../../engine/refusal.ts";
import { modelFor } from "../../engine/settings.ts";
import { requireLine } from "../../engine/text.ts";
import { readSettings } from "../../store/settings.ts";
import { modelTarget, setModels } from "../../workflow/models.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { flag, optional, text } from "../_core/fields.ts";
import { modelRow } from "./_show.ts";

export default defineCommand({
  summary: "Set the model of a role, or of one agent",
  details: "It replaces both the provider and the model. An agent's own model wins over its role's.",
  examples: ["teamwork model set reviewer --provider anthropic --model opus", "teamwork model set developer-1 --unset"],
  args: ["name"],
  input: {
    name: text("A role, or an agent such as developer-1"),
    provider: optional(text("The model's vendor, whose slots the agent uses")),
    model: optional(text("The model's id, as the harness knows it")),
    unset: flag("Remove the setting"),
  },
  async run({ name, unset, ...typed }, context) {
    const provider = typed.provider ? requireLine(typed.provider, "--provider") : null;
    const model = typed.model ? requireLine(typed.model, "--model") : null;
    if (unset && (provider || model)) throw usageError("model set", "--unset takes no --provider or --model");
    if (!unset && !provider && !model) throw new Refusal("no-model", "nothing to set", "Give --provider or --model.");
    const team = await context.team();
    const target = await team.read((state) => modelTarget(state, name));
    const detail = `${provider ?? "-"}/${model ?? "-"}`;
    await setModels(team, [[target, { provider, model }]], { action: "model.set", target: target.name, detail });
    return { ...target, ...modelFor(readSettings(team), target) };
  },
  text: (result) => [modelRow(result)],
});
