import { ROLES } from "../../engine/roster.ts";
import type { Event } from "../../engine/state.ts";
import { TASKS } from "../../engine/task.ts";
import type { Team } from "../../store/team.ts";
import { type TeamStatus, teamStatus } from "../../supervisor/status.ts";
import { ROOM, shortenAll } from "./shorten.ts";

const NEEDS_SHOWN = 20;
const EVENTS_SHOWN = 40;

/** The team at a glance, which every page shows. */
export interface Status extends Omit<TeamStatus, "now" | "tasks"> {
  roles: string[];
  /** The titles of the tasks that the agents and the needs name. */
  titles: Record<string, string>;
}

/** The team at a glance. It leaves the time out, so that it changes only when the team does. */
export async function status(team: Team): Promise<Status> {
  const { now: _now, tasks: _tasks, ...glance } = await teamStatus(team, NEEDS_SHOWN);
  const refs = [...glance.agents.flatMap(({ task }) => task ?? []), ...glance.needs.map(({ subject }) => subject)];
  const names = await team.read((state) => ({
    roles: state.list(ROLES).map(({ name }) => name),
    titles: Object.fromEntries(refs.flatMap((ref) => state.get(TASKS, ref) ?? []).map((one) => [one.ref, one.title])),
  }));
  return shortenAll({ ...glance, ...names }, ROOM.paragraph);
}

/** The latest ledger records, oldest first. */
export function activity(team: Team): Promise<Event[]> {
  return team.read((state) => shortenAll(state.events({ limit: EVENTS_SHOWN }), ROOM.line));
}
