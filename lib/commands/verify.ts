import { bounded } from "../engine/bounds.ts";
import { describeEvidence } from "../engine/evidence.ts";
import { EXIT } from "../engine/refusal.ts";
import { clip, sample } from "../engine/text.ts";
import { verify } from "../workflow/verify.ts";
import { defineCommand } from "./_core/command.ts";
import { by, limit } from "./_core/fields.ts";
import { block, omittedNote, paintState } from "./_core/lines.ts";
import { redOutput } from "./_shared/evidence.ts";

const OUTPUTS_SHOWN = 3;

export default defineCommand({
  summary: "Run the command of every criterion and test record on the base",
  details: "Each command runs once, in a clean checkout. Exits 1 unless all pass.",
  examples: ["teamwork verify"],
  input: { limit: limit(20), by: by() },
  async run({ limit, by }, context) {
    const team = await context.team();
    const terms = { signal: context.io.interrupted(), progress: context.io.progress, reuse: false };
    const { results, passed } = await verify(team, team.identity({ by }), terms);
    const redFirst = [...Map.groupBy(results, ({ executed }) => executed)]
      .sort(([a], [b]) => Number(a.outcome === "pass") - Number(b.outcome === "pass"));
    const [shown, omitted] = bounded(redFirst, limit);
    const runs = shown.map(([executed, records], index) => ({
      ids: records.map(({ id }) => id),
      executed,
      output: index < OUTPUTS_SHOWN ? redOutput(team, executed) : "",
    }));
    return { passed, runs, omitted };
  },
  text: ({ runs, omitted }) => [
    runs.length === 0 && "nothing to run: no criterion or test record has a command",
    ...runs.flatMap(({ ids, executed, output }) => [
      `${paintState(executed.outcome === "pass" ? "pass" : "fail")} ${sample(ids)}: ${
        clip(describeEvidence(executed))
      }`,
      ...block(output, "  | "),
    ]),
    omittedNote(omitted),
  ],
  exitCode: ({ passed }) => passed ? EXIT.ok : EXIT.error,
});
