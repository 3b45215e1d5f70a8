import { basename, dirname, normalize, resolve } from "pathe";
import { teamName } from "../engine/names.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { sample } from "../engine/text.ts";
import { exists, readText, replaceFile, subfolders, unlessMissing } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { keptTeamNames, lostLedger } from "./kept-ledger.ts";
import { gitFolder, workspaceFolder } from "./layout.ts";
import type { Notify } from "./store.ts";
import { Team } from "./team.ts";

/** The `--project` and `--team` options. */
export interface Selection {
  project?: string;
  team?: string;
}

/** The real path of the folder that a command was pointed at. */
export function startFolder(host: Host, selection: Selection): string {
  const folder = resolve(host.cwd, selection.project ?? (host.env.TEAMWORK_PROJECT || "."));
  const real = unlessMissing(() => Deno.realPathSync(folder));
  if (real) return normalize(real);
  throw new Refusal("no-folder", `${folder} does not exist`, "Create it, or correct --project.", EXIT.usage);
}

/** The nearest folder that passes a test, or else the main checkout if that does. The search ends at a repository's root. */
function searchUpward(start: string, passes: (folder: string) => boolean): string | undefined {
  for (let folder = start;; folder = dirname(folder)) {
    if (passes(folder)) return folder;
    const git = gitFolder(folder);
    if (git) {
      const common = readText(`${git}/commondir`);
      const main = common && dirname(resolve(git, common.trim()));
      return main && passes(main) ? main : undefined;
    }
    if (dirname(folder) === folder) return undefined;
  }
}

/** The project that has teams, found from any of its sub-folders or worktrees. */
export function findProject(start: string): string | undefined {
  return searchUpward(start, (folder) => exists(`${workspaceFolder(folder)}/Teams`));
}

/** The names of a project's teams. */
export function teamNames(project: string): string[] {
  return subfolders(`${workspaceFolder(project)}/Teams`);
}

/** The team of the project that this name means, in any spelling. */
export function findTeamName(project: string, typed: string, names = teamNames(project)): string | undefined {
  const wanted = teamName(typed).toLowerCase();
  return names.find((name) => name === typed) ?? names.find((name) => name.toLowerCase() === wanted);
}

/** Makes this the team that commands act on when none is named. A launched agent does not choose for the user. */
export function setCurrentTeam(team: Team): void {
  if (team.host.env.TEAMWORK_AGENT) return;
  replaceFile(`${workspaceFolder(team.project)}/Current`, `${team.name}\n`);
}

/** The team that commands act on when none is named: the current one, else the project's namesake, else the only one. */
export function defaultTeamName(project: string): string | undefined {
  const current = readText(`${workspaceFolder(project)}/Current`)?.trim();
  const found = (current && findTeamName(project, current)) || findTeamName(project, basename(project));
  if (found) return found;
  const names = teamNames(project);
  return names.length === 1 ? names[0] : undefined;
}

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

function typedTeam(host: Host, selection: Selection): string | undefined {
  return selection.team ?? (host.env.TEAMWORK_TEAM || undefined);
}

/** The team in whose own folder, such as one of its worktrees, a command was started. */
function enclosingTeamName(project: string, start: string): string | undefined {
  const teams = `${workspaceFolder(project)}/Teams/`;
  return start.startsWith(teams) ? start.slice(teams.length).split("/")[0] : undefined;
}

/** Finds the team that a command acts on. */
export function locateTeam(host: Host, selection: Selection = {}, notify?: Notify): Team {
  const start = startFolder(host, selection);
  const project = findProject(start);
  const typed = typedTeam(host, selection);
  const name = project &&
    (typed === undefined
      ? enclosingTeamName(project, start) ?? defaultTeamName(project)
      : findTeamName(project, typed));
  if (project && name) return new Team(host, project, name, notify);
  const names = project ? teamNames(project) : [];
  const [lost] = names.length === 0 || typed !== undefined ? lostTeams(host, selection) : [];
  if (lost) throw lostLedger(lost.name);
  if (names.length === 0) {
    const hint = 'Start on a goal with: teamwork run "GOAL". Or set a team up by hand with: teamwork init';
    throw new Refusal("no-team", `there is no team in ${start}`, hint);
  }
  const message = typed === undefined ? "this project has several teams" : `there is no team "${typed}"`;
  throw new Refusal("unknown-team", message, `Choose one with --team: ${sample(names)}`);
}
