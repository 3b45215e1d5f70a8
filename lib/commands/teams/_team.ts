import { Refusal } from "../../engine/refusal.ts";
import { type Kind, kind, type State } from "../../engine/state.ts";
import { sample } from "../../engine/text.ts";
import type { Team } from "../../store/team.ts";
import { openRecovered } from "../../workflow/open-team.ts";
import type { Context } from "../_core/command.ts";
import { text } from "../_core/fields.ts";
import { projectTeams } from "../_shared/project-teams.ts";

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
export async function openNamed(context: Context, team: string): Promise<Team> {
  try {
    return await openRecovered(context.host, { ...context.selection, team });
  } catch (error) {
    if (!(error instanceof Refusal) || !["no-team", "unknown-team"].includes(error.code)) throw error;
    const names = projectTeams(context).map(({ name }) => name);
    const hint = `${
      names.length > 0 ? `The teams are: ${sample(names)}. ` : ""
    }Start one with: teamwork teams create NAME`;
    throw new Refusal(error.code, `there is no team "${team}"`, hint);
  }
}
