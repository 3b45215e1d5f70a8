import { EXIT } from "../../engine/refusal.ts";
import { criterionStanding } from "../../engine/standing.ts";
import { baseFingerprint } from "../../workflow/fingerprint.ts";
import { verifyCriterion } from "../../workflow/verify.ts";
import { defineCommand } from "../_core/command.ts";
import { by, optional, text } from "../_core/fields.ts";
import { block, paintState } from "../_core/lines.ts";
import { backingLines, redOutput } from "../_shared/evidence.ts";

export default defineCommand({
  summary: "Verify a criterion, as a role other than its owner",
  details: "A criterion with a check is verified only by running it, and a red run exits 1.",
  examples: [
    "teamwork criteria verify AC-1 --by tester",
    'teamwork criteria verify AC-2 --by reviewer-1 --evidence "Read the page on a phone"',
  ],
  args: ["id"],
  input: {
    id: text("The criterion's id, or part of its text"),
    evidence: optional(text("What shows that it holds")),
    test: optional(text("A passing test record of a third role, in place of evidence")),
    rev: optional(text("The revision that was looked at, or to run the check on; by default the base")),
    by: by(),
  },
  async run({ id, by, ...claim }, context) {
    const team = await context.team();
    const terms = { signal: context.io.interrupted(), progress: context.io.progress };
    const criterion = await verifyCriterion(team, team.identity({ by }), id, { ...claim, ...terms });
    const base = await baseFingerprint(team);
    const status = await team.read((state) => criterionStanding(state, criterion, base));
    return { criterion: { ...criterion, status }, output: redOutput(team, criterion.executed) };
  },
  text: ({ criterion, output }) => [
    `${criterion.id} ${paintState(criterion.status)}: ${criterion.text}`,
    ...backingLines(criterion),
    ...block(output, "  | "),
    criterion.status === "stale" &&
    "It passed, but the base has other code. Once that has landed, run: teamwork verify",
  ],
  exitCode: ({ criterion }) => criterion.status === "failing" ? EXIT.error : EXIT.ok,
});
