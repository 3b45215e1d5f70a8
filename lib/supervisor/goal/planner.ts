import { boundMessage } from "../../engine/bounds.ts";
import { CRITERIA } from "../../engine/criteria.ts";
import { InvalidPlan, type Plan, type Problem } from "../../engine/plan.ts";
import { policyOf } from "../../engine/policy.ts";
import { Refusal } from "../../engine/refusal.ts";
import { findLane } from "../../engine/roster.ts";
import type { State } from "../../engine/state.ts";
import { openTasks, type TaskGraph, taskGraph } from "../../engine/task-graph.ts";
import { TEST_RECORDS } from "../../engine/test-records.ts";
import type { Team } from "../../store/team.ts";
import { rehearsePlan } from "../../workflow/apply-plan.ts";
import { paragraphs } from "../briefs.ts";
import { crewOf } from "./crew.ts";
import { lastFencedBlock, plannerBrief } from "./planner-brief.ts";
import { readOnlyRuns } from "./read-only-runs.ts";
import { isPlanned } from "./record.ts";

const MOST_TRIES = 3;
const PLANNERS = ["architect", "ceo", "developer"];

/** A valid plan, and what the team would do once it is applied. */
export interface Proposal {
  text: string;
  graph: TaskGraph;
  criteria: { id: string; text: string; check: string | null }[];
  /** Every command that the engine would execute, and what for. */
  commands: { purpose: string; command: string }[];
  /** The tasks that would land with no review. */
  unreviewed: string[];
}

/** What a planner's plan must meet, beyond being valid. */
function shortcomings(state: State, { tasks = [], tests = [] }: Plan): Problem[] {
  const roles = new Set(crewOf(state).map(({ agent }) => agent.role));
  const problems: Problem[] = [];
  if (!isPlanned(state)) problems.push({ path: [], message: "the plan needs a new criterion for this goal" });
  tasks.forEach(({ role, checkout, land }, index) => {
    const note = (field: string, message: string): number => problems.push({ path: ["tasks", index, field], message });
    if (!roles.has(findLane(state, role)!)) note("role", `no agent of the role ${role} can be launched`);
    if (checkout === "shared") note("checkout", "a shared checkout is the user's own. Leave checkout out.");
    if (land === false && checkout !== "none") note("land", "work that does not land cannot meet the goal");
  });
  tests.forEach(({ command }, index) =>
    command ?? problems.push({ path: ["tests", index], message: "a test needs a command" })
  );
  return problems;
}

function commandsOf(state: State): Proposal["commands"] {
  const { setup, check, quickCheck } = policyOf(state);
  const all: (readonly [string, string | null])[] = [
    ["set-up", setup],
    ["every task", check],
    ["self-check", quickCheck],
    ...openTasks(state).map(({ key, ref, check }) => [`task ${key ?? ref}`, check] as const),
    ...state.list(CRITERIA).map(({ id, check }) => [id, check] as const),
    ...state.list(TEST_RECORDS).map(({ key, command }) => [`tests ${key}`, command] as const),
  ];
  return all.flatMap(([purpose, command]) => command === null ? [] : { purpose, command });
}

/** Checks a planner's plan, which may add work and weaken nothing. It changes nothing. */
export function examinePlan(team: Team, text: string): Promise<Proposal> {
  return rehearsePlan(team, team.identity(), { name: "plan", text }, { replan: true }, ({ plan }, state) => {
    const problems = shortcomings(state, plan);
    if (problems.length > 0) throw new InvalidPlan(problems);
    return {
      text,
      graph: taskGraph(state, 0),
      criteria: state.list(CRITERIA).map(({ id, text, check }) => ({ id, text, check })),
      commands: commandsOf(state),
      unreviewed: openTasks(state).filter((task) => task.land && !task.review).map((task) => task.key ?? task.ref),
    };
  });
}

/** What to plan for. */
export interface PlanRequest {
  /** Why the team cannot stop yet; nothing for a first plan. */
  missing: readonly string[];
  /** A plan that the user wants changed, and how. */
  revision?: { text: string; wish: string };
  signal: AbortSignal;
  tell(line: string): void;
}

function retry(text: string, complaint: string): string {
  return paragraphs(
    "## Your last plan",
    boundMessage(text),
    complaint,
    "Answer again with the whole plan in one fenced block.",
  );
}

/** Has a read-only agent write a plan. An invalid one goes back to it with its problems. */
export async function draftPlan(team: Team, { missing, revision, signal, tell }: PlanRequest): Promise<Proposal> {
  const [planner] = await team.read((state) => crewOf(state, PLANNERS));
  const brief = await team.read((state) => plannerBrief(state, planner.agent.role, missing));
  tell(`${planner.agent.name} is planning on ${planner.choice.harness}`);
  return readOnlyRuns(team, signal, async (ask) => {
    let followUp = revision && retry(revision.text, `The user asks for a change: ${revision.wish}`);
    for (let tries = 1;; tries++) {
      const message = await ask(planner, { job: "plan", prompt: paragraphs(brief, followUp), followUp });
      const text = lastFencedBlock(message);
      try {
        if (text === undefined) throw new Refusal("invalid-plan", "the message has no plan in a fenced block", "");
        return await examinePlan(team, text);
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== "invalid-plan") throw error;
        if (tries === MOST_TRIES) {
          const hint = "Try again with: teamwork run. Or write the plan yourself: teamwork plan apply FILE";
          throw new Refusal("no-plan", `the planner gave no valid plan in ${tries} tries: ${error.message}`, hint);
        }
        tell(`The plan goes back to the planner: ${error.message}`);
        followUp = retry(text ?? message, `It was refused: ${error.message}`);
      }
    }
  });
}
