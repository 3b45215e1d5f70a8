import { formatDependency, unmetDependencies } from "../engine/dependencies.ts";
import { type Agent, AGENTS } from "../engine/roster.ts";
import { totalOf } from "../engine/run-record.ts";
import { addSpend, type Job, type Run, RUNS, type Spend, UNKNOWN_SPEND } from "../engine/run.ts";
import { harnessOf } from "../engine/staffing.ts";
import type { State } from "../engine/state.ts";
import { type Status, STATUSES, summarise, TASKS, type TaskSummary, UNDER_WAY } from "../engine/task.ts";
import { type Budget, teamRecord } from "../engine/team.ts";
import { clip } from "../engine/text.ts";
import { isAlive } from "../platform/process.ts";
import type { Team } from "../store/team.ts";
import { type LiveRun, readLiveRun } from "./live-run.ts";
import { type Need, needsOf } from "./needs.ts";
import { type Allowance, allowanceUnder, parentsOf } from "./parent-budgets.ts";
import { supervisorProcess } from "./supervisor-file.ts";

/** One agent at a glance. */
export interface AgentStatus {
  name: string;
  role: string;
  harness: string | null;
  device: string | null;
  state: LiveRun["state"] | Exclude<Run["status"], "running"> | "idle";
  /** Its current or latest run. */
  run: string | null;
  job: Job | null;
  task: string | null;
  /** What it is doing, or why its last run ended badly. */
  activity: string;
  /** When the run started, and when it ended. */
  started: string | null;
  ended: string | null;
  retryAt: string | null;
  /** Over all its runs, the live one included. */
  spend: Spend;
}

/** One team at a glance. */
export interface TeamStatus {
  team: string;
  goal: string;
  now: string;
  supervised: boolean;
  needs: Need[];
  agents: AgentStatus[];
  counts: Record<Status, number>;
  /** Open tasks, those in progress first, with what each still waits for. */
  tasks: (TaskSummary & { waitsFor: string[] })[];
  /** How many open tasks and needs are not listed. */
  omitted: { tasks: number; needs: number };
  runs: number;
  /** How many finished runs gave no cost, so that `spend` is only a lower bound. */
  unpriced: number;
  spend: Spend;
  budget: Budget;
}

function agentStatus(state: State, agent: Agent): AgentStatus {
  const [run] = state.list(RUNS, { agent: agent.name, order: "newest", limit: 1 });
  const choice = harnessOf(state, agent);
  const hasEnded = agent.stopped ? "stopped" : run?.status ?? "idle";
  return {
    name: agent.name,
    role: agent.role,
    harness: choice?.harness ?? null,
    device: run?.device ?? choice?.device ?? null,
    state: run?.status === "running" ? "starting" : hasEnded as AgentStatus["state"],
    run: run?.id ?? null,
    job: run?.job ?? null,
    task: run?.task ?? null,
    activity: clip(run?.error ?? ""),
    started: run?.started ?? null,
    ended: run?.ended ?? null,
    retryAt: run?.retryAt ?? null,
    spend: totalOf(state, agent.name).spend,
  };
}

function recordedStatus(state: State, limit: number, inherited?: Allowance["stop"]): Omit<TeamStatus, "supervised"> {
  const { name, goal, budget } = teamRecord(state);
  const roster = state.list(AGENTS);
  const agents = roster.map((agent) => agentStatus(state, agent));
  const unreachable = new Map(
    agents.filter((agent) => agent.state === "waiting").map((agent) => [agent.activity, agent]),
  );
  const needs = [
    ...[...unreachable.values()].map(({ name, device, activity }): Need => (
      {
        kind: "harness",
        subject: name,
        message: activity,
        command: device ? `teamwork devices check ${device}` : "teamwork doctor",
      }
    )),
    ...needsOf(state, roster, inherited),
  ];
  const counts = Object.fromEntries(STATUSES.map((status) => [status, state.count(TASKS, { status })]));
  const tasks = [UNDER_WAY, "blocked", "todo"]
    .flatMap((status) => state.list(TASKS, { status, order: "priority", limit })).slice(0, limit || undefined)
    .map((task) => ({
      ...summarise(task),
      waitsFor: unmetDependencies(state, task).slice(0, 8).map(formatDependency),
    }));
  const shown = needs.slice(0, limit || undefined).map((need) => ({ ...need, message: clip(need.message) }));
  const open = state.count(TASKS) - counts.done - counts.dropped;
  return {
    team: name,
    goal,
    now: state.now,
    needs: shown,
    agents,
    counts: counts as Record<Status, number>,
    tasks,
    omitted: { tasks: open - tasks.length, needs: needs.length - shown.length },
    ...totalOf(state),
    budget,
  };
}

/** Only a child team pays for reading the budgets above it. */
async function childStatus(team: Team, limit: number): Promise<Omit<TeamStatus, "supervised">> {
  const { stop } = await allowanceUnder(await parentsOf(team));
  return team.read((state) => recordedStatus(state, limit, stop));
}

/** The ledger's account of a team, with what its live runs are doing. `limit` bounds the lists; 0 lifts that. */
export async function teamStatus(team: Team, limit = 10): Promise<TeamStatus> {
  const status = await team.read((state) => teamRecord(state).parent ? undefined : recordedStatus(state, limit)) ??
    await childStatus(team, limit);
  let liveSpend = UNKNOWN_SPEND;
  const agents = status.agents.map((agent): AgentStatus => {
    const live = agent.state === "starting" ? readLiveRun(team, agent.run!) : undefined;
    if (!live) return agent;
    if (!isAlive(live.owner)) {
      return { ...agent, state: "stopped", activity: "its supervisor died; run teamwork start" };
    }
    liveSpend = addSpend(liveSpend, live.spend);
    return { ...agent, state: live.state, activity: live.activity, spend: addSpend(agent.spend, live.spend) };
  });
  return {
    ...status,
    agents,
    spend: addSpend(status.spend, liveSpend),
    supervised: supervisorProcess(team) !== undefined,
  };
}
