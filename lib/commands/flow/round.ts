import { Refusal } from "../../engine/refusal.ts";
import type { Draft } from "../../engine/state.ts";
import { teamRecord } from "../../engine/team.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { choice, optional, text } from "../_core/fields.ts";
import { block, type Lines } from "../_core/lines.ts";
import { findDebater, openRound, type Round, ROUND_TYPES, roundsOf, roundTask, SYNTHESIS } from "./_debate.ts";
import { FLOW, type Flow, FLOW_ID, flowInput, writeFlow } from "./_flow.ts";
import { hanging } from "./_show.ts";
import { moveStage, requireStage } from "./_stage.ts";

const ACTIONS = ["start", "collect", "cross-review", "synthesize"] as const;

function requirePositions(draft: Draft, flow: Flow): void {
  const [first] = roundsOf(draft, flow);
  if (first?.status === "done") return;
  const message = `the initial round is not complete${first ? `: waiting for ${first.waitingFor.join(", ")}` : ""}`;
  throw new Refusal(
    "round-open",
    message,
    `Run: teamwork flow round ${flow.name} ${first ? "collect AGENT TEXT" : "start"}`,
  );
}

function start(draft: Draft, flow: Flow): void {
  if (flow.debaters.length === 0) {
    throw new Refusal("no-debaters", "the debate has no debaters", `Run: teamwork flow add-debater ${flow.name} AGENT`);
  }
  if (roundsOf(draft, flow).length > 0) {
    throw new Refusal("debate-started", "the debate has already started", `See: teamwork flow status ${flow.name}`);
  }
  openRound(draft, flow, 1);
}

function collect(draft: Draft, flow: Flow, agent: string, response: string): void {
  const debater = findDebater(flow, agent);
  if (!debater) {
    const hint = `The debaters are: ${flow.debaters.map(({ name }) => name).join(", ") || "none yet"}`;
    throw new Refusal("unknown-debater", `debater '${agent}' not found`, hint);
  }
  const rounds = roundsOf(draft, flow);
  const round = rounds.at(-1);
  if (round?.status !== "in-progress") {
    const next = ["start", "cross-review", "synthesize"][rounds.length];
    throw new Refusal("no-round", "no round is open", `Run: teamwork flow round ${flow.name} ${next}`);
  }
  moveStage(draft, roundTask(draft, round.type, debater.name), "done", { result: response });
}

/** Ends the debate once every cross-review is in, unless an agent has taken the synthesis on. */
function synthesize(draft: Draft, flow: Flow): void {
  const task = requireStage(draft, SYNTHESIS);
  if (roundsOf(draft, flow)[1]?.status === "done" && task.status === "todo") moveStage(draft, task, "done");
}

/** What to send each debater in the latest round. The first round's prompts hold nobody's position. */
function prompts(draft: Draft, flow: Flow, rounds: Round[]): { agent: string; role: string; prompt: string }[] {
  const type = ROUND_TYPES[rounds.length - 1];
  return flow.debaters.map(({ name, role }) => {
    const positions = Object.entries(type === "initial" ? {} : rounds[0].responses)
      .map(([author, position]) => `${author === name ? "Your position" : `Position of ${author}`}:\n${position}`);
    return { agent: name, role, prompt: [roundTask(draft, type, name).body, ...positions].join("\n\n") };
  });
}

function responseLines(title: string, round: Round | undefined): Lines {
  if (!round) return ["", `${title}: none yet`];
  const given = Object.entries(round.responses).flatMap(([name, response]) => hanging(`- ${name}: `, response));
  return ["", `${title}:`, ...given, ...round.waitingFor.map((name) => `- ${name}: (missing)`)];
}

export default defineCommand({
  summary: "Run a debate by hand: start it, collect answers, cross-review, synthesize",
  details: "start and cross-review print a prompt for each debater. collect records one answer in the open round. " +
    "synthesize prints everything, and ends the debate once all cross-reviews are in.",
  examples: [
    "teamwork flow round security-review start",
    'teamwork flow round security-review collect code-agent "Found SQL injection in login()"',
  ],
  args: ["flow", "action", "agent", "response"],
  input: {
    flow: flowInput(),
    action: choice(ACTIONS, "What to do"),
    agent: optional(text("For collect: the debater")),
    response: optional(text("For collect: what it said")),
  },
  run({ flow, action, agent, response }, context) {
    if (action === "collect" && !response?.trim()) throw usageError("flow round", "collect needs AGENT and RESPONSE");
    if (action !== "collect" && agent !== undefined) throw usageError("flow round", `${action} takes no AGENT`);
    return writeFlow(context, flow, ["debate"], (draft, flow) => {
      if (action === "start") start(draft, flow);
      else if (action === "collect") collect(draft, flow, agent!, response!);
      else requirePositions(draft, flow);
      if (action === "cross-review") openRound(draft, flow, 2);
      if (action === "synthesize") synthesize(draft, flow);
      const after = draft.get(FLOW, FLOW_ID)!;
      const rounds = roundsOf(draft, after);
      return {
        project: flow.name,
        question: teamRecord(draft).goal,
        rounds,
        prompts: action === "start" || action === "cross-review" ? prompts(draft, after, rounds) : [],
        synthesis: requireStage(draft, SYNTHESIS).result,
      };
    });
  },
  text({ project, question, rounds, prompts, synthesis }, { action, agent }) {
    const { round, type, status, waitingFor } = rounds.at(-1)!;
    if (action === "synthesize") {
      return [
        `🧾 Synthesis of ${project}`,
        ...hanging("Question: ", question),
        ...responseLines("Initial positions", rounds[0]),
        ...responseLines("Cross-reviews", rounds[1]),
        "",
        ...(synthesis
          ? ["Synthesis:", ...block(synthesis)]
          : ["Now weigh these: agreements, disputes, a recommendation."]),
        rounds[1]?.status !== "done" &&
        `The debate stays open until every cross-review is in: teamwork flow round ${project} ${
          rounds[1] ? 'collect AGENT "TEXT"' : "cross-review"
        }`,
      ];
    }
    if (action === "collect") {
      if (status !== "done") return [`✅ Collected the response of ${agent}. Waiting for: ${waitingFor.join(", ")}`];
      const next = type === "initial" ? "cross-review" : "synthesize";
      return [`✅ Round ${round} (${type}) is complete.`, `➡️  Next: round ${project} ${next}`];
    }
    return [
      `${action === "start" ? "🗣️ " : "🔁"} Debate Round ${round} (${type}) started`,
      ...prompts.flatMap(({ agent, prompt }) => ["", `Agent: ${agent}`, ...block(prompt)]),
      "",
      `Record each answer with: teamwork flow round ${project} collect AGENT "TEXT"`,
    ];
  },
});
