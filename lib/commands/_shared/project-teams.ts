import { findProject, startFolder, teamNames } from "../../store/locate.ts";
import { Team } from "../../store/team.ts";
import type { Context } from "../_core/command.ts";

/** Every team of the project. */
export function projectTeams({ host, selection }: Context): Team[] {
  const project = findProject(startFolder(host, selection));
  return project === undefined ? [] : teamNames(project).map((name) => new Team(host, project, name));
}
