import { describeEvidence } from "../../engine/evidence.ts";
import { AGENTS } from "../../engine/roster.ts";
import { budgetStop } from "../../engine/run-record.ts";
import type { Reason } from "../../engine/stop.ts";
import { cut } from "../../engine/text.ts";
import { shellQuote } from "../../platform/shell.ts";
import type { Team } from "../../store/team.ts";
import type { Proposal } from "../../supervisor/goal/planner.ts";
import type { Ending } from "../../supervisor/goal/pursue.ts";
import { type GoalReport, goalReport } from "../../supervisor/goal/report.ts";
import { type Need, needsOf } from "../../supervisor/needs.ts";
import { stopReasons } from "../../workflow/stop.ts";
import { gitOf } from "../../workflow/team-git.ts";
import { type Lines, omittedNote, paint, paintState } from "../_core/lines.ts";
import { describeTotal, duration } from "../_shared/figures.ts";
import { needLines } from "../_shared/status-view.ts";
import { proposalLines } from "./dialogue.ts";

const MOST_NEEDS = 10;

/** How `run` ended, and all that there is to say about it. */
export interface Outcome extends GoalReport {
  ending: Ending | "detached" | "planned";
  /** The plan that was not carried out. */
  proposal: Proposal | null;
  missing: Reason[];
  needs: Need[];
  /** The limit that is reached, if one is. */
  budget: string | null;
  hasRemote: boolean;
}

/** Gathers the final report. */
export async function outcomeOf(team: Team, ending: Outcome["ending"], proposal?: Proposal): Promise<Outcome> {
  const isStuck = ["needs-you", "no-progress", "budget"].includes(ending);
  const { needs, budget } = await team.read((state) => ({
    needs: isStuck
      ? needsOf(state, state.list(AGENTS)).filter(({ kind }) => kind !== "budget").slice(0, MOST_NEEDS)
      : [],
    budget: budgetStop(state) ?? null,
  }));
  return {
    ending,
    ...await goalReport(team),
    proposal: ending === "unconfirmed" || ending === "planned" ? proposal ?? null : null,
    missing: isStuck ? await stopReasons(team, { replay: true }) : [],
    needs,
    budget,
    hasRemote: await gitOf(team).run(["remote"]) !== "",
  };
}

/** The ending in one line, with the next step. */
export function endingLine({ ending, team, base, budget, hasRemote }: Outcome, planFile = "FILE"): string {
  const again = "teamwork run";
  return {
    stop: `STOP: the goal is met, on ${base}.${hasRemote ? " Open a pull request with: teamwork publish" : ""}`,
    unconfirmed: `The plan is not confirmed, so none of it has run. Carry it out with: ${again} --yes`,
    "needs-you": `Nothing more can start without you. Afterwards, continue with: ${again}`,
    "no-progress": `Two rounds brought no progress. Clear what is missing, or try again with: ${again}`,
    budget: `Ended, because ${
      budget ?? "the budget is spent"
    }. Raise it: ${again} --budget-usd, --budget-tokens or --max-runs`,
    interrupted: `Stopped. Work and sessions are kept; continue with: ${again}`,
    detached: `${team} works in the background. Follow it with: teamwork status --watch`,
    planned: `The plan is saved. Edit it, then: teamwork plan apply ${shellQuote(planFile)} && ${again}`,
  }[ending];
}

/** The final report: what landed, the evidence, what is missing, time and cost. */
export function outcomeLines(outcome: Outcome, { planOnly }: { planOnly?: string }): Lines {
  const { ending, proposal, landed, criteria, missing, needs, elapsedMs } = outcome;
  if (ending === "detached") return [endingLine(outcome)];
  const section = (title: string, lines: Lines): Lines =>
    lines.some(Boolean) ? [paint("bold", title), ...lines, ""] : [];
  const time = duration(elapsedMs);
  return [
    ...(proposal ? proposalLines(proposal) : [""]),
    ...section(`Landed on ${outcome.base}`, [
      omittedNote(outcome.omitted, "teamwork task list --all"),
      ...landed.map(({ commit, ref, title, reviewer }) => [
        `  ${commit.slice(0, 7)}`,
        ref,
        `${title} ${paint("dim", reviewer ? `(reviewed by ${reviewer})` : "(not reviewed)")}`,
      ]),
    ]),
    ...section(
      "Evidence",
      criteria.flatMap(({ id, status, text, evidence }) => [
        `  ${id} ${paintState(status)}: ${text}`,
        evidence && paint("dim", `    ${cut(describeEvidence(evidence), 300)}`),
      ]),
    ),
    ...section(
      "Still missing",
      missing.flatMap(({ message, command }) => [`  ${message}`, paint("dim", `    ${command}`)]),
    ),
    ...section(
      "Needs you",
      needs.flatMap((need) => needLines({ ...need, message: cut(need.message, 600) })),
    ),
    `${ending === "planned" ? "" : `${time}, `}${describeTotal(outcome)}`,
    paint(ending === "stop" ? "green" : "bold", endingLine(outcome, planOnly)),
  ];
}
