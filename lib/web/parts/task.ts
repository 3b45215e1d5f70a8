import type { Event } from "../../engine/state.ts";
import { RUNS, type Total } from "../../engine/run.ts";
import { requireTask } from "../../engine/task-handle.ts";
import { MAX_ATTEMPTS } from "../../engine/task-return.ts";
import { awaitsLanding, awaitsVerdict, summarise, type Task, TASKS, type TaskSummary } from "../../engine/task.ts";
import { traceHandle } from "../../inspect/trace.ts";
import type { Team } from "../../store/team.ts";
import { totalOfRuns } from "./cost.ts";
import { type Shown, withOutput } from "./evidence.ts";
import { ROOM, shortenAll } from "./shorten.ts";

const NEIGHBOURS_SHOWN = 20;
const EVENTS_SHOWN = 100;

/** One task in full. */
export interface TaskDetail {
  task: Task;
  awaits: "verdict" | "landing" | null;
  maxAttempts: number;
  /** Its prerequisites and its dependants: the first few of each, and how many there are. */
  after: { tasks: TaskSummary[]; total: number };
  before: { tasks: TaskSummary[]; total: number };
  checks: Shown[];
  total: Total;
}

/** A task with its neighbours, its checks' output and its spend. */
export async function task(team: Team, { task: ref = "" }: { task?: string }): Promise<TaskDetail> {
  const detail = await team.read((state): Omit<TaskDetail, "checks"> => {
    const task = requireTask(state, ref);
    const neighbours = (refs: string[]): TaskDetail["after"] => ({
      tasks: refs.slice(0, NEIGHBOURS_SHOWN).flatMap((other) => state.get(TASKS, other) ?? []).map(summarise),
      total: refs.length,
    });
    return {
      task,
      awaits: awaitsVerdict(task) ? "verdict" : awaitsLanding(task) ? "landing" : null,
      maxAttempts: MAX_ATTEMPTS,
      after: neighbours(task.deps.map((dep) => dep.task)),
      before: neighbours(state.dependants(ref)),
      total: totalOfRuns(state.pick(RUNS, ["spend", "ended"], { task: ref })),
    };
  });
  const { selfcheck, evidence } = detail.task;
  return shortenAll({ ...detail, checks: withOutput(team, [...selfcheck?.evidence ?? [], ...evidence]) }, ROOM.text);
}

/** The latest ledger records about a task and all that belongs to it, oldest first. */
export async function trace(
  team: Team,
  { task = "" }: { task?: string },
): Promise<{ events: Event[]; omitted: number }> {
  const all = await team.read((state) => traceHandle(state, requireTask(state, task).ref).events);
  const events = shortenAll(all.slice(-EVENTS_SHOWN), ROOM.line);
  return { events, omitted: all.length - events.length };
}
