import { basename, dirname, normalize, resolve } from "pathe";
import { teamName } from "../engine/names.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { exists, readText, replaceFile, subfolders, unlessMissing } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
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
export function searchUpward(start: string, passes: (folder: string) => boolean): string | undefined {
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
  if (names.includes(typed)) return typed;
  const wanted = teamName(typed).toLowerCase();
  return names.find((name) => name.toLowerCase() === wanted);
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

/** The team that a command was told to act on, if any. */
export function typedTeam(host: Host, selection: Selection): string | undefined {
  return selection.team ?? (host.env.TEAMWORK_TEAM || undefined);
}

/** The team in whose own folder, such as one of its worktrees, a command was started. */
function enclosingTeamName(project: string, start: string): string | undefined {
  const teams = `${workspaceFolder(project)}/Teams/`;
  return start.startsWith(teams) ? start.slice(teams.length).split("/")[0] : undefined;
}

/** The team that a command acts on, if there is one. */
export function findTeam(host: Host, selection: Selection = {}, notify?: Notify): Team | undefined {
  const start = startFolder(host, selection);
  const project = findProject(start);
  const typed = typedTeam(host, selection);
  const name = project &&
    (typed === undefined
      ? enclosingTeamName(project, start) ?? defaultTeamName(project)
      : findTeamName(project, typed));
  return project && name ? new Team(host, project, name, notify) : undefined;
}
