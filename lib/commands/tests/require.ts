import { declareLayers } from "../../engine/test-records.ts";
import { defineCommand } from "../_core/command.ts";
import { by, force, list, optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Declare the layers that an area must cover",
  details: "The list replaces the earlier one. The user may, and with a reason so may the architect and the CEO.",
  examples: [
    'teamwork tests require --area parser --layers unit,security --by architect --reason "It reads user input"',
  ],
  input: {
    area: text("The part of the product"),
    layers: list("The layers; an empty list requires none"),
    reason: optional(text("Why these")),
    force: force(),
    by: by(),
  },
  async run({ by, layers, ...fields }, context) {
    const team = await context.team();
    const declared = { ...fields, layers: layers.map((layer) => layer.toLowerCase()) };
    return team.write(team.identity({ by }), (draft) => ({ requirement: declareLayers(draft, declared) }));
  },
  text: ({ requirement: { area, layers } }) => [`${area} requires ${layers.join(", ") || "no layer"}`],
});
