import { EXIT, Refusal } from "../../engine/refusal.ts";
import { type Draft, type Kind, kind, type State } from "../../engine/state.ts";
import { TASKS, UNDER_WAY } from "../../engine/task.ts";
import { teamRecord } from "../../engine/team.ts";
import { openRecovered } from "../../workflow/open-team.ts";
import type { Team } from "../../store/team.ts";
import type { Context } from "../_core/command.ts";
import { text } from "../_core/fields.ts";

export const FLOW_MODES = ["linear", "dag", "debate"] as const;
export type FlowMode = (typeof FLOW_MODES)[number];

/** The modes whose stages are moved by hand. */
export const STAGED: readonly FlowMode[] = ["linear", "dag"];

/** What makes a team a flow. Its stages are the team's tasks. */
export interface Flow {
  /** The name as it was typed. */
  name: string;
  mode: FlowMode;
  /** Where launched agents work; `null` means the project. */
  workspace: string | null;
  debaters: { name: string; role: string }[];
  /** The last round of a debate that was opened by hand. */
  round: number;
}

export const FLOW: Kind<Flow> = kind<Flow>("flow", { workspace: null, debaters: [], round: 0 });
export const FLOW_ID = "flow";

/** The inputs that most flow commands start with. */
export const flowInput = (): ReturnType<typeof text> => text("The flow's name");
export const stageInput = (): ReturnType<typeof text> => text("The stage; in a linear flow, its agent's name");

/** Whether a flow has finished, can go on, or waits behind a failed stage. */
export function flowStatus(state: State): "active" | "blocked" | "completed" {
  const total = state.count(TASKS);
  if (total > 0 && state.count(TASKS, { status: "done" }) === total) return "completed";
  const isMoving = state.count(TASKS, { status: UNDER_WAY }) > 0 ||
    state.count(TASKS, { ready: true, limit: 1 }) > 0;
  return total === 0 || isMoving ? "active" : "blocked";
}

/** How many stages are done or skipped. */
export function progressOf(state: State): { finished: number; total: number } {
  return { finished: state.count(TASKS, { status: "done" }), total: state.count(TASKS) };
}

const HOW_TO_GO_ON: Record<FlowMode, (name: string) => string> = {
  linear: (name) => `Its stages are fixed; see whose turn it is with: teamwork flow next ${name}`,
  dag: (name) => `See what can start with: teamwork flow ready ${name}`,
  debate: (name) => `Move it on with: teamwork flow round ${name} ACTION`,
};

function requireFlow(state: State, modes: readonly FlowMode[]): Flow {
  const flow = state.get(FLOW, FLOW_ID);
  if (!flow) throw new Refusal("not-a-flow", `team ${teamRecord(state).name} is not a flow`, "See: teamwork flow list");
  if (modes.includes(flow.mode)) return flow;
  const message = `this command is for ${modes.join(" and ")} flows, and '${flow.name}' is in mode ${flow.mode}`;
  const hint = `${HOW_TO_GO_ON[flow.mode](flow.name)}. All commands: teamwork flow --help`;
  throw new Refusal("wrong-mode", message, hint, EXIT.error);
}

async function openFlow({ host, selection }: Context, name: string): Promise<Team> {
  try {
    return await openRecovered(host, { project: selection.project, team: name });
  } catch (error) {
    if (!(error instanceof Refusal) || !["no-team", "unknown-team"].includes(error.code)) throw error;
    const hint = "List the flows with: teamwork flow list. Create one with: teamwork flow init NAME";
    throw new Refusal("unknown-flow", `project '${name}' not found`, hint);
  }
}

/** Answers a question about a flow in one of these modes. */
export async function readFlow<T>(
  context: Context,
  name: string,
  modes: readonly FlowMode[],
  query: (state: State, flow: Flow) => T,
): Promise<T> {
  return (await openFlow(context, name)).read((state) => query(state, requireFlow(state, modes)));
}

/** Changes a flow in one of these modes. */
export async function writeFlow<T>(
  context: Context,
  name: string,
  modes: readonly FlowMode[],
  rule: (draft: Draft, flow: Flow) => T,
): Promise<T> {
  const team = await openFlow(context, name);
  return team.write(team.identity(), (draft) => rule(draft, requireFlow(draft, modes)));
}
