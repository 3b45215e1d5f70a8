import { ROLES } from "../../engine/roster.ts";
import { totalOf } from "../../engine/run-record.ts";
import type { Event, State } from "../../engine/state.ts";
import { TASKS } from "../../engine/task.ts";
import type { Team } from "../../store/team.ts";
import { type AgentStatus, type TeamStatus, teamStatus } from "../../supervisor/status.ts";
import { ROOM, shortenAll } from "./shorten.ts";

const NEEDS_SHOWN = 20;
const EVENTS = { lookedAt: 150, shown: 40 };

/** Steps that a neighbouring record tells of as well. A task's trace has them. */
const BOOKKEEPING =
  /^(run\.session|archive\.file|land\.(begin|done)|check\.pass|review\.claim|branch\.start|pr\.open)$/;

/** The titles of tasks, by ref. */
export type Titles = Record<string, string>;

/** The team at a glance, which every page shows. */
export interface Status extends Omit<TeamStatus, "now" | "tasks"> {
  agents: (AgentStatus & { unpriced: number })[];
  roles: string[];
  titles: Titles;
}

function titlesAmong(state: State, names: readonly (string | null)[]): Titles {
  const tasks = names.flatMap((name) => state.get(TASKS, name ?? "") ?? []);
  return Object.fromEntries(tasks.map(({ ref, title }) => [ref, title]));
}

/** The team at a glance. It leaves the time out, so that it changes only when the team does. */
export async function status(team: Team): Promise<Status> {
  const { now: _now, tasks: _tasks, ...glance } = await teamStatus(team, NEEDS_SHOWN);
  const { agents, needs } = glance;
  const more = await team.read((state) => ({
    agents: agents.map((agent) => ({ ...agent, unpriced: totalOf(state, agent.name).unpriced })),
    roles: state.list(ROLES).map(({ name }) => name),
    titles: titlesAmong(state, [...agents.map(({ task }) => task), ...needs.map(({ subject }) => subject)]),
  }));
  return shortenAll({ ...glance, ...more }, ROOM.paragraph);
}

function isNews({ action, detail }: Event): boolean {
  return !BOOKKEEPING.test(action) && !(action === "run.end" && /^\S+ \S+ \w+ completed$/.test(detail));
}

/** The latest ledger records, oldest first. */
export function activity(team: Team): Promise<{ events: Event[]; titles: Titles }> {
  return team.read((state) => {
    const events = state.events({ limit: EVENTS.lookedAt }).filter(isNews).slice(-EVENTS.shown);
    return shortenAll({ events, titles: titlesAmong(state, events.map(({ target }) => target)) }, ROOM.line);
  });
}
