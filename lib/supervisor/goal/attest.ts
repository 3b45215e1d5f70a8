import { boundMessage } from "../../engine/bounds.ts";
import { CRITERIA, type Criterion } from "../../engine/criteria.ts";
import { readVerdict } from "../../engine/final-message.ts";
import type { Team } from "../../store/team.ts";
import { verifyCriterion } from "../../workflow/verify.ts";
import { background, paragraphs } from "../briefs.ts";
import { crewOf } from "./crew.ts";
import { baseTip, readOnlyRuns } from "./read-only-runs.ts";

const ATTESTERS = ["reviewer", "tester", "architect"];
const EVIDENCE_LENGTH = 2000;

function brief({ id, text }: Criterion, about: string): string {
  return paragraphs(
    `# Check criterion ${id}: ${text}`,
    "This folder is a copy of the finished work. No command can tell whether the criterion holds, so look for " +
      "yourself, and change nothing. What the files say about themselves is no evidence.",
    about,
    "## How to answer",
    "Say briefly what you looked at and what you found. Your very last line must be exactly one of:",
    "VERDICT: pass\nVERDICT: fail",
  );
}

/**
 * Has each open criterion without a command judged by a read-only run of a role other than its owner's.
 * Returns what was said against those that did not pass.
 */
export async function attestCriteria(team: Team, signal: AbortSignal): Promise<string[]> {
  const jobs = await team.read((state) =>
    state.list(CRITERIA, { status: "open" }).filter(({ check }) => check === null).flatMap((criterion) => {
      const member = crewOf(state, ATTESTERS).find(({ agent }) => agent.role !== criterion.role);
      return member ? { id: criterion.id, member, prompt: brief(criterion, background(state, member.agent.role)) } : [];
    })
  );
  if (jobs.length === 0) return [];
  const rev = await baseTip(team);
  return readOnlyRuns(team, signal, async (ask) => {
    const objections: string[] = [];
    for (const { id, member, prompt } of jobs) {
      const message = await ask(member, { job: "review", prompt });
      const [by, evidence] = [member.agent.name, boundMessage(message, EVIDENCE_LENGTH)];
      if (readVerdict(message)?.result === "pass") {
        await verifyCriterion(team, team.identity({ by }), id, { evidence, rev });
      } else objections.push(`${by} did not pass ${id}:\n${evidence}`);
    }
    return objections;
  });
}
