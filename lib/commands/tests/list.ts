import { bounded } from "../../engine/bounds.ts";
import { testStanding } from "../../engine/standing.ts";
import { LAYERS } from "../../engine/test-layers.ts";
import { TEST_RECORDS } from "../../engine/test-records.ts";
import { clip } from "../../engine/text.ts";
import { baseFingerprint } from "../../workflow/fingerprint.ts";
import { defineCommand } from "../_core/command.ts";
import { choice, flag, limit, optional } from "../_core/fields.ts";
import { omittedNote, paintState } from "../_core/lines.ts";
import { backingLines } from "../_shared/evidence.ts";

export default defineCommand({
  summary: "List the test records and how they stand",
  examples: ["teamwork tests list --layer unit"],
  input: { layer: optional(choice(LAYERS, "Only this layer")), limit: limit(30), full: flag("Print evidence whole") },
  async run({ layer, limit }, context) {
    const team = await context.team();
    const base = await baseFingerprint(team);
    const all = await team.read((state) => state.list(TEST_RECORDS));
    const [tests, omitted] = bounded(all.filter((test) => (layer ?? test.layer) === test.layer), limit);
    return { tests: tests.map((test) => ({ ...test, status: testStanding(test, base) })), omitted };
  },
  text: ({ tests, omitted }, { full }) => [
    tests.length === 0 && "no test records; add one with: teamwork tests add",
    ...tests.flatMap((test) => [
      `${test.id} ${test.key} ${paintState(test.status)} (owner ${test.owner})`,
      test.command && !test.executed && `  command: ${full ? test.command : clip(test.command)}`,
      ...backingLines(test, full),
    ]),
    omittedNote(omitted),
  ],
});
