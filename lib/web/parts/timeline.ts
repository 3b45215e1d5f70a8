import { type Run, RUNS } from "../../engine/run.ts";
import type { Filter, State } from "../../engine/state.ts";
import { TASKS } from "../../engine/task.ts";
import type { Team } from "../../store/team.ts";
import { ROOM, shortenAll } from "./shorten.ts";

const RUNS_SHOWN = 300;
const FIELDS = ["id", "agent", "job", "task", "status", "harness", "started", "ended", "spend"] as const;

/** What lists show of a run. */
export type RunSummary = Pick<Run, (typeof FIELDS)[number]>;

/** The latest runs that match, oldest first. */
export function latestRuns(state: State, filter: Filter): RunSummary[] {
  return state.pick(RUNS, FIELDS, { ...filter, order: "newest" }).reverse();
}

/** The latest runs, each with its task's title. */
export function timeline(team: Team): Promise<{ runs: (RunSummary & { title: string })[]; omitted: number }> {
  return team.read((state) => {
    const runs = latestRuns(state, { limit: RUNS_SHOWN })
      .map((run) => ({ ...run, title: (run.task && state.get(TASKS, run.task)?.title) ?? run.task ?? run.job }));
    return { runs: shortenAll(runs, ROOM.line), omitted: state.count(RUNS) - runs.length };
  });
}
