import { LAYERS } from "../../engine/test-layers.ts";
import { addTestRecord, TEST_RECORDS } from "../../engine/test-records.ts";
import { sample } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { by, choice, flag, force, optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Record the tests of one layer for one area",
  details: "An area with a record must cover the unit, integration and acceptance layers, as far as the team has " +
    "their roles, unless tests require says otherwise.",
  examples: ['teamwork tests add --layer unit --area parser --command "npm test"'],
  input: {
    layer: choice(LAYERS, "The layer, which says whose it is"),
    area: optional(text("The part of the product; by default the task, else general")),
    owner: optional(text("An agent of the layer's role; by default the first")),
    task: optional(text("The task that it covers")),
    command: optional(text("The command that runs it; without one, another role attests it")),
    noOwnerCheck: flag("Accept any owner, and a layer whose role the team lacks"),
    force: force(),
    by: by(),
  },
  async run({ by, ...fields }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => {
      const test = addTestRecord(draft, fields);
      const others = test.command === null ? [] : draft.pick(TEST_RECORDS, ["id", "command"]);
      const twins = others.filter(({ id, command }) => command === test.command && id !== test.id);
      return { test, sameCommand: twins.slice(0, 3).map(({ id }) => id) };
    });
  },
  text: ({ test, sameCommand }) => [
    `added ${test.id} ${test.key} (owner ${test.owner})`,
    sameCommand.length > 0 && `warning: ${sample(sameCommand)} has the same command, so this adds no coverage`,
  ],
});
