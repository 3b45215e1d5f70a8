import { type Kind, kind, type State } from "../../engine/state.ts";
import { findProject, startFolder, teamNames } from "../../store/locate.ts";
import { Team } from "../../store/team.ts";
import { openRecovered } from "../../workflow/open-team.ts";
import type { Context } from "../_core/command.ts";
import { text } from "../_core/fields.ts";

/** Where a team's teammates work unless they are told otherwise. Only a team from `teams create` has this record. */
export interface Workplace {
  worktrees: boolean;
  /** The one checkout that all of them share. */
  checkout: string | null;
}

export const WORKPLACE_ID = "workplace";
export const WORKPLACE: Kind<Workplace> = kind<Workplace>("workplace");

export const TEAM_FIELD = text("The team");
export const NAME_FIELD = text("The teammate");

/** The team's workplace, if `teams create` made it. */
export function workplaceOf(state: State): Workplace | undefined {
  return state.get(WORKPLACE, WORKPLACE_ID);
}

/** Opens the team that a command names, whichever face called it. */
export function openNamed({ host, selection }: Context, team: string): Promise<Team> {
  return openRecovered(host, { ...selection, team });
}

/** Every team of the project. */
export function projectTeams({ host, selection }: Context): Team[] {
  const project = findProject(startFolder(host, selection));
  return project === undefined ? [] : teamNames(project).map((name) => new Team(host, project, name));
}
