import { bounded } from "../../engine/bounds.ts";
import { CRITERIA } from "../../engine/criteria.ts";
import { EXIT } from "../../engine/refusal.ts";
import { criterionStanding } from "../../engine/standing.ts";
import { clip } from "../../engine/text.ts";
import { baseFingerprint } from "../../workflow/fingerprint.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, limit } from "../_core/fields.ts";
import { omittedNote, paintState } from "../_core/lines.ts";
import { backingLines } from "../_shared/evidence.ts";

export default defineCommand({
  summary: "Show the criteria and how they stand",
  details: "Exits 0 if all are verified and fresh, 1 if one is not, and 3 if there is none.",
  examples: ["teamwork criteria list"],
  input: { limit: limit(30), full: flag("Print evidence whole") },
  async run({ limit }, context) {
    const team = await context.team();
    const base = await baseFingerprint(team);
    const all = await team.read((state) =>
      state.list(CRITERIA).map((criterion) => ({ ...criterion, status: criterionStanding(state, criterion, base) }))
    );
    const [criteria, omitted] = bounded(all, limit);
    return { criteria, omitted, total: all.length, verified: all.filter(({ status }) => status === "verified").length };
  },
  text: ({ criteria, omitted, total, verified }, { full }) => [
    ...criteria.flatMap((criterion) => [
      `${criterion.id} ${paintState(criterion.status)} (owner ${criterion.owner}): ${criterion.text}`,
      criterion.check && !criterion.executed && `  check: ${full ? criterion.check : clip(criterion.check)}`,
      ...backingLines(criterion, full),
    ]),
    omittedNote(omitted),
    total > 0 ? `${verified} of ${total} verified` : "no criteria; add one with: teamwork criteria add",
  ],
  exitCode: ({ total, verified }) => total === 0 ? EXIT.nothing : verified < total ? EXIT.error : EXIT.ok,
});
