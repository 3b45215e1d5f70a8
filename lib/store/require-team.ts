import { Refusal } from "../engine/refusal.ts";
import { sample } from "../engine/text.ts";
import { exists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { keptTeamNames, lostLedger } from "./kept-ledger.ts";
import {
  findProject,
  findTeam,
  findTeamName,
  searchUpward,
  type Selection,
  startFolder,
  teamNames,
  typedTeam,
} from "./locate.ts";
import type { Notify } from "./store.ts";
import { Team } from "./team.ts";

/** The teams whose folder is gone, but whose ledger git's directory has kept. */
export function lostTeams(host: Host, selection: Selection): Team[] {
  const project = searchUpward(startFolder(host, selection), (folder) => keptTeamNames(folder).length > 0);
  if (!project) return [];
  const typed = typedTeam(host, selection);
  const names = keptTeamNames(project);
  return names.filter((name) => typed === undefined || name === findTeamName(project, typed, names))
    .map((name) => new Team(host, project, name))
    .filter((team) => !exists(team.paths.ledger));
}

function missingTeam(host: Host, selection: Selection): Refusal {
  const start = startFolder(host, selection);
  const project = findProject(start);
  const typed = typedTeam(host, selection);
  const names = project ? teamNames(project) : [];
  const [lost] = names.length === 0 || typed !== undefined ? lostTeams(host, selection) : [];
  if (lost) return lostLedger(lost.name);
  if (names.length === 0) {
    const hint = 'Start on a goal with: teamwork run "GOAL". Or set a team up by hand with: teamwork init';
    return new Refusal("no-team", `there is no team in ${start}`, hint);
  }
  const message = typed === undefined ? "this project has several teams" : `there is no team "${typed}"`;
  return new Refusal("unknown-team", message, `Choose one with --team: ${sample(names)}`);
}

/** The team that a command acts on, or a refusal that says why there is none. */
export function requireTeam(host: Host, selection: Selection = {}, notify?: Notify): Team {
  const team = findTeam(host, selection, notify);
  if (team) return team;
  throw missingTeam(host, selection);
}
