import { unmetDependencies } from "../../engine/dependencies.ts";
import { MONITOR_ROLE } from "../../engine/monitor.ts";
import { ownTask } from "../../engine/own-task.ts";
import { describeSpend, RUNS } from "../../engine/run.ts";
import type { State } from "../../engine/state.ts";
import { type Task, TASKS } from "../../engine/task.ts";
import { clip } from "../../engine/text.ts";
import type { Team } from "../../store/team.ts";
import { type AgentStatus, teamStatus } from "../../supervisor/status.ts";
import { type Lines, paint, paintState } from "../_core/lines.ts";

const NOTE_CHARACTERS = 300;

/** An agent with the state of its own task folded in. It holds no clock, so it reads the same until something changes. */
export interface Teammate extends Pick<AgentStatus, "name" | "harness" | "device" | "run" | "started" | "spend"> {
  state: AgentStatus["state"] | "pending" | "checking";
  /** Whether an agent process or a check is under way, or is about to be. */
  isActive: boolean;
  task: string | null;
  /** The unfinished teammates that it waits for. */
  after: string[];
  branch: string | null;
  folder: string | null;
  /** What it is doing, what it reported, or why it failed. */
  note: string;
  updated: string | null;
}

const LIVE = ["starting", "working", "stalled", "checking"];

function stateOf({ state }: AgentStatus, task: Task | undefined, isSupervised: boolean): Teammate["state"] {
  if (!task || LIVE.includes(state)) return state;
  if (task.status === "done" || task.status === "review") return "completed";
  if (task.status === "blocked") return "failed";
  if (task.status === "dropped") return "stopped";
  if (task.status === "todo") return state === "stopped" ? state : "pending";
  if (state === "stopped" || state === "rate-limited" || state === "waiting") return state;
  return !isSupervised ? "waiting" : task.status === "selfcheck" ? "checking" : "starting";
}

function teammate(state: State, agent: AgentStatus, isSupervised: boolean): Teammate {
  const { name, harness, device, started, ended, spend, activity } = agent;
  const task = ownTask(state, name);
  const run = agent.run === null ? undefined : state.get(RUNS, agent.run);
  const standing = stateOf(agent, task, isSupervised);
  const outcome = standing === "completed" ? task?.result ?? run?.message : standing === "failed" && task?.feedback;
  const waitsFor = task ? unmetDependencies(state, task).map((dep) => state.get(TASKS, dep.task)?.key ?? dep.task) : [];
  return {
    name,
    harness,
    device,
    state: standing,
    isActive: LIVE.includes(standing) || (isSupervised && standing === "rate-limited"),
    task: task?.ref ?? agent.task,
    after: standing === "pending" ? waitsFor : [],
    branch: task?.branch ?? null,
    folder: task?.worktree ?? task?.cwd ?? null,
    note: clip(outcome || activity, NOTE_CHARACTERS).replace(/: --full\)$/, ": teams logs)"),
    run: agent.run,
    started,
    updated: [task?.updated, started, ended].filter((time): time is string => !!time).sort().at(-1) ?? null,
    spend,
  };
}

/** The agents of a team that can be launched. */
export async function teammatesOf(team: Team): Promise<Teammate[]> {
  const { agents, supervised } = await teamStatus(team, 1);
  const launchable = agents.filter(({ harness, role }) => harness !== null && role !== MONITOR_ROLE);
  return team.read((state) => launchable.map((agent) => teammate(state, agent, supervised)));
}

/** One table row for each teammate. */
export function teammateRows(teammates: readonly (Teammate & { team?: string })[]): Lines {
  return teammates.map(({ team, name, harness, device, state, after, branch, note, run, spend }) => [
    team ? `${team}/${name}` : `  ${name}`,
    `${harness} on ${device ?? "local"}`,
    paintState(state),
    branch ?? "",
    run ? describeSpend(spend) : "",
    paint("dim", after.length > 0 ? `after ${after.join(", ")}` : note),
  ]);
}
