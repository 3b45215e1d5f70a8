import { AGENTS } from "../../engine/roster.ts";
import { totalOf } from "../../engine/run-record.ts";
import { addSpend, RUNS, type Total, UNKNOWN_SPEND } from "../../engine/run.ts";
import { TASKS } from "../../engine/task.ts";
import type { Team } from "../../store/team.ts";
import { ROOM, shortenAll } from "./shorten.ts";
import { latestRuns, type RunSummary } from "./timeline.ts";

const RUNS_COUNTED = 2000;
const TASKS_SHOWN = 15;

/** What one agent, job, harness or task has spent. */
export interface Share extends Total {
  name: string;
  title?: string;
}

/** Where the money went. Agents are counted over all runs, the rest over all but the `omitted` oldest. */
export interface Cost {
  agents: Share[];
  jobs: Share[];
  harnesses: Share[];
  tasks: Share[];
  omitted: number;
}

function dearestFirst({ spend: a }: Total, { spend: b }: Total): number {
  return (b.microUsd ?? 0) - (a.microUsd ?? 0) || (b.inputTokens ?? 0) - (a.inputTokens ?? 0);
}

/** What these runs have spent together. */
export function totalOfRuns(runs: readonly Pick<RunSummary, "spend" | "ended">[]): Total {
  return {
    runs: runs.length,
    unpriced: runs.filter(({ spend, ended }) => ended && spend.microUsd === null).length,
    spend: runs.map(({ spend }) => spend).reduce(addSpend, UNKNOWN_SPEND),
  };
}

function shares(runs: readonly RunSummary[], field: "job" | "harness" | "task"): Share[] {
  return [...Map.groupBy(runs, (run) => run[field])]
    .flatMap(([name, same]) => name === null ? [] : { name, ...totalOfRuns(same) }).sort(dearestFirst);
}

/** The recorded spend, split four ways. */
export function cost(team: Team): Promise<Cost> {
  return team.read((state) => {
    const runs = latestRuns(state, { limit: RUNS_COUNTED });
    const tasks = shares(runs, "task").slice(0, TASKS_SHOWN)
      .map((share) => ({ ...share, title: state.get(TASKS, share.name)?.title }));
    return {
      agents: state.list(AGENTS).map(({ name }) => ({ name, ...totalOf(state, name) }))
        .filter(({ runs }) => runs > 0).sort(dearestFirst),
      jobs: shares(runs, "job"),
      harnesses: shares(runs, "harness"),
      tasks: shortenAll(tasks, ROOM.line),
      omitted: state.count(RUNS) - runs.length,
    };
  });
}
