import { refuseLaunched } from "../../engine/actor.ts";
import { Refusal } from "../../engine/refusal.ts";
import { agentId, validAgentName } from "../../engine/roster.ts";
import { type Draft, patch, type State } from "../../engine/state.ts";
import type { Task } from "../../engine/task.ts";
import { teamRecord } from "../../engine/team.ts";
import { FLOW, type Flow, FLOW_ID } from "./_flow.ts";
import { addStage, alsoWaitFor, findStage, requireStage } from "./_stage.ts";

/** A debate's rounds, in order. Each is one task for each debater. */
export const ROUND_TYPES = ["initial", "cross-review"] as const;
export type RoundType = (typeof ROUND_TYPES)[number];

/** The key of the task that sums the debate up. */
export const SYNTHESIS = "synthesis";

const MOST_DEBATERS = 20;

const INSTRUCTIONS = {
  initial: "State your own position on the question, with your reasons and evidence.",
  "cross-review": "Review the other debaters' positions. Say what you agree with, what you dispute and why, and what " +
    "all of you missed. Change your position if they have convinced you.",
  synthesis: "Weigh all positions and cross-reviews impartially, your own included. Say where the debaters agree, " +
    "where they still differ, and what you recommend.",
};

/** A round that has begun. `responses` are by debater. */
export interface Round {
  round: number;
  type: RoundType;
  status: "in-progress" | "done";
  responses: Record<string, string>;
  waitingFor: string[];
}

function keyOf(type: RoundType, debater: string): string {
  return `${type === "initial" ? "position" : type}-${validAgentName(debater)}`;
}

/** A debater's task in a round. */
export function roundTask(state: State, type: RoundType, debater: string): Task {
  return requireStage(state, keyOf(type, debater));
}

/** The rounds that have been opened by hand or begun by a launched agent. */
export function roundsOf(state: State, flow: Flow): Round[] {
  return ROUND_TYPES.flatMap((type, index): Round[] => {
    const turns = flow.debaters.map(({ name }) => ({ name, task: roundTask(state, type, name) }));
    if (flow.round <= index && turns.every(({ task }) => task.status === "todo")) return [];
    const answered = turns.filter(({ task }) => task.status === "done");
    return [{
      round: index + 1,
      type,
      status: answered.length === turns.length ? "done" : "in-progress",
      responses: Object.fromEntries(answered.map(({ name, task }) => [name, task.result])),
      waitingFor: turns.filter((turn) => !answered.includes(turn)).map(({ name }) => name),
    }];
  });
}

/** The debater of this name, in any spelling. */
export function findDebater(flow: Flow, name: string): Flow["debaters"][number] | undefined {
  return flow.debaters.find((debater) => agentId(debater.name) === agentId(name));
}

/** Adds a debater with its two tasks. The first debater also writes the synthesis, so that no further agent is needed. */
export function addDebater(draft: Draft, flow: Flow, name: string, role: string): void {
  const again = `Start over with: teamwork flow init ${flow.name} --mode debate --force`;
  if (findDebater(flow, name)) {
    throw new Refusal("duplicate-debater", `debater '${name}' already exists`, "Choose another name.");
  }
  if (roundsOf(draft, flow).length > 0) throw new Refusal("debate-started", "the debate has already started", again);
  if (flow.debaters.length >= MOST_DEBATERS) {
    throw new Refusal("too-many", `a debate has at most ${MOST_DEBATERS} debaters`, "Hold a second debate.");
  }
  const question = `Question: ${teamRecord(draft).goal}`;
  const add = (key: string, title: string, ...paragraphs: string[]): Task =>
    addStage(draft, flow, { key, title, agent: name, checkout: "none", body: paragraphs.join("\n\n") });
  const who = `You are ${name}, one of several debaters.${role && ` Your perspective: ${role}`}`;
  add(keyOf("initial", name), `Position of ${name}`, who, question, INSTRUCTIONS.initial);
  add(keyOf("cross-review", name), `Cross-review by ${name}`, who, question, INSTRUCTIONS["cross-review"]);
  const synthesis = findStage(draft, SYNTHESIS) ?? add(SYNTHESIS, "Synthesis", question, INSTRUCTIONS.synthesis);

  const debaters = [...flow.debaters, { name, role }];
  const [positions, reviews] = ROUND_TYPES.map((type) => debaters.map(({ name }) => roundTask(draft, type, name)));
  for (const review of reviews) alsoWaitFor(draft, review, positions.map(({ ref }) => ref));
  alsoWaitFor(draft, synthesis, [...positions, ...reviews].map(({ ref }) => ref));
  draft.record({ action: "flow.debater", target: name, detail: role }, patch(FLOW, FLOW_ID, { debaters }));
}

/** Opens a round for answers that are collected by hand. */
export function openRound(draft: Draft, flow: Flow, round: number): void {
  refuseLaunched(draft.actor, "open a round");
  if (flow.round >= round) return;
  const entry = { action: "flow.round", target: flow.name, detail: ROUND_TYPES[round - 1] };
  draft.record(entry, patch(FLOW, FLOW_ID, { round }));
}
