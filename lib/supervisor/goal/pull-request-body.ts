import { fitting } from "../../engine/bounds.ts";
import { describeEvidence } from "../../engine/evidence.ts";
import { collapse, cut, plural } from "../../engine/text.ts";
import type { GoalReport } from "./report.ts";

/** GitHub refuses a body of more than 65,536 characters. */
const LONGEST_BODY = 60_000;

/** Text as a code span, in which it can neither be markup, nor mention anyone, nor close an issue. */
function literal(text: string, limit = 300): string {
  const line = cut(collapse(text), limit);
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  return `${fence} ${line} ${fence}`;
}

/** The pull request's description: the goal, whether it is met, and the evidence. It holds no command's output. */
export function pullRequestBody(report: GoalReport, reasons: readonly string[], ledgerHead: string): string {
  const { goal, landed, omitted, criteria } = report;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", `## ${title}`, "", ...lines] : [];
  const lines = [
    ...(goal ? [`Goal: ${literal(goal, 2000)}`, ""] : []),
    reasons.length === 0
      ? "**STOP**: every criterion is verified, and no work is open."
      : `**CONTINUE**: this is not finished, for ${plural(reasons.length, "reason")}.`,
    "",
    `Ledger head: ${
      literal(ledgerHead)
    }. *Executed* evidence was run by Teamwork; *attested* evidence is someone's word.`,
    ...section("Still missing", reasons.slice(0, 30).map((reason) => `- ${literal(reason)}`)),
    ...section(
      "Evidence",
      criteria.map(({ id, text, status, evidence }) =>
        `- ${literal(`${id}: ${text}`)} ${status}\n  - ${
          evidence ? literal(describeEvidence(evidence), 600) : "no evidence"
        }`
      ),
    ),
    ...section("Landed", [
      ...(omitted > 0 ? [`- ${plural(omitted, "earlier task")}`] : []),
      ...landed.map(({ title, commit, reviewer }) =>
        `- ${commit.slice(0, 12)} ${literal(title)}, ${reviewer ? `reviewed by ${literal(reviewer)}` : "not reviewed"}`
      ),
    ]),
  ];
  const kept = fitting(lines, LONGEST_BODY, (line) => line.length + 1);
  return [...kept, ...(kept.length < lines.length ? ["", "The rest did not fit."] : []), ""].join("\n");
}
