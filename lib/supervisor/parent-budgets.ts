import { SYSTEM } from "../engine/actor.ts";
import { CHILD_RUNS, type ChildRun, closeChildRun, openChildRun } from "../engine/child-run.ts";
import { budgetStop, runsLeft, spentBudget } from "../engine/run-record.ts";
import { addSpend, type Run, RUNS, type Spend, UNKNOWN_SPEND } from "../engine/run.ts";
import type { State } from "../engine/state.ts";
import { teamRecord } from "../engine/team.ts";
import { exists } from "../platform/files.ts";
import { Team } from "../store/team.ts";
import { readLiveRun } from "./live-run.ts";

/** A team above another, and its agent that leads the teams below. */
export interface Parent {
  team: Team;
  agent: string;
}

/** The teams whose budgets this team's runs count against, nearest first. Disbanding one frees it of no other. */
export async function parentsOf(team: Team): Promise<Parent[]> {
  const line: Parent[] = [{ team, agent: "" }];
  for (const below of line) {
    const { parent } = await below.team.read(teamRecord);
    for (const { team: name, agent } of parent ? [parent, ...parent.above ?? []] : []) {
      const above = new Team(team.host, team.project, name);
      if (exists(above.paths.folder) && !line.some(({ team }) => team.name === name)) line.push({ team: above, agent });
    }
  }
  return line.slice(1);
}

function liveSpend(team: Team, run: string): Spend {
  return readLiveRun(team, run)?.spend ?? UNKNOWN_SPEND;
}

/** What the live runs of the teams below this one have spent so far. */
export function childrenLiveSpend({ host, project }: Team, state: State): Spend {
  return state.list(CHILD_RUNS, { status: "running" })
    .map(({ team, run }) => liveSpend(new Team(host, project, team), run)).reduce(addSpend, UNKNOWN_SPEND);
}

/** What the budgets of the teams above leave to a team. */
export interface Allowance {
  /** Whether live runs must end. */
  isSpent: boolean;
  runsLeft: number;
  /** Why no further run may start, and the team whose budget says so. */
  stop?: { team: string; reason: string };
}

function allowanceIn(team: Team, state: State): Allowance {
  const live = state.pick(RUNS, ["id"], { status: "running" }).map(({ id }) => liveSpend(team, id))
    .reduce(addSpend, childrenLiveSpend(team, state));
  const reason = budgetStop(state, live);
  return {
    isSpent: spentBudget(state, live) !== undefined,
    runsLeft: runsLeft(state),
    stop: reason === undefined ? undefined : { team: team.name, reason: `${reason} in the parent team ${team.name}` },
  };
}

/** The tightest of these teams' budgets. */
export async function allowanceUnder(parents: readonly Parent[]): Promise<Allowance> {
  const all = await Promise.all(parents.map(({ team }) => team.read((state) => allowanceIn(team, state))));
  return {
    isSpent: all.some(({ isSpent }) => isSpent),
    runsLeft: Math.min(...all.map(({ runsLeft }) => runsLeft)),
    stop: all.find(({ stop }) => stop)?.stop,
  };
}

function asChild(team: Team, { id, started }: Run, agent: string): ChildRun {
  return { team: team.name, run: id, started, agent };
}

/** Counts a run that is starting in each team above. Returns why it may not start, unless it is a person's. */
export async function chargeStart(
  team: Team,
  parents: readonly Parent[],
  run: Run,
  { isPersons = false } = {},
): Promise<string | undefined> {
  for (const parent of parents.toReversed()) {
    const refusal = await parent.team.write(SYSTEM, (draft) => {
      const stop = isPersons ? undefined : allowanceIn(parent.team, draft).stop;
      if (!stop) openChildRun(draft, asChild(team, run, parent.agent));
      return stop?.reason;
    });
    if (refusal) return refusal;
  }
}

/** Adds a run's spend to each team above. Call it before the run's end is recorded, so that recovery repeats it. */
export async function chargeEnd(
  team: Team,
  parents: readonly Parent[],
  run: Run,
  spend: Spend = UNKNOWN_SPEND,
): Promise<void> {
  for (const parent of parents) {
    await parent.team.write(SYSTEM, (draft) => closeChildRun(draft, asChild(team, run, parent.agent), spend));
  }
}
