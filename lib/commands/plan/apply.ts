import { resolve } from "pathe";
import { Refusal } from "../../engine/refusal.ts";
import { plural } from "../../engine/text.ts";
import { unlessMissing } from "../../platform/files.ts";
import { type AppliedPlan, applyPlanText, rehearsePlan } from "../../workflow/apply-plan.ts";
import { type PlanSource, readPlanSource } from "../../workflow/plan-text.ts";
import { type Context, defineCommand } from "../_core/command.ts";
import { by, flag, limit, text } from "../_core/fields.ts";

function readSource(file: string, { host, io }: Context): Promise<PlanSource> {
  if (file === "-") return readPlanSource("stdin", io.stdin());
  const path = resolve(host.cwd, file);
  if (unlessMissing(() => Deno.statSync(path))?.isDirectory !== false) {
    throw new Refusal("no-file", `there is no file ${file}`, "Name a plan in YAML or JSON, or - for standard input.");
  }
  return readPlanSource(file, Deno.openSync(path).readable);
}

export default defineCommand({
  summary: "Add a plan's tasks, criteria and tests, all or nothing",
  details: "A plan is YAML or JSON, and its tasks may come in any order. A task whose key the team already has is " +
    "updated to match. No launched agent and no author can weaken a check, a review, ownership or a criterion.",
  examples: ["teamwork plan apply plan.yaml", "teamwork plan apply plan.json --dry-run"],
  args: ["file"],
  input: {
    file: text("The plan's file, or - for standard input"),
    dryRun: flag("Say what would change, and change nothing"),
    limit: limit(50),
    by: by(),
  },
  async run({ file, dryRun, limit, by }, context) {
    const team = await context.team();
    const source = await readSource(file, context);
    const who = team.identity({ by });
    const { plan, added, updated, unchanged }: AppliedPlan = dryRun
      ? await rehearsePlan(team, who, source, {}, (applied) => applied)
      : await applyPlanText(team, who, source);
    const shown = { added: added.slice(0, limit || undefined), updated: updated.slice(0, limit || undefined) };
    return {
      applied: !dryRun,
      counts: {
        added: added.length,
        updated: updated.length,
        unchanged: unchanged.length,
        criteria: plan.criteria?.length ?? 0,
        tests: plan.tests?.length ?? 0,
      },
      ...shown,
      omitted: added.length + updated.length - shown.added.length - shown.updated.length,
    };
  },
  text: ({ applied, counts, updated }) => [
    `${applied ? "Applied the plan" : "The plan is valid, and was not applied"}: ` +
    `${plural(counts.added, "task")} added, ${counts.updated} updated, ${counts.unchanged} unchanged; ` +
    `${plural(counts.criteria, "criterion", "criteria")}, ${plural(counts.tests, "test record")}.`,
    updated.length > 0 && `Updated: ${updated.join(", ")}${counts.updated > updated.length ? ", ..." : ""}`,
  ],
});
