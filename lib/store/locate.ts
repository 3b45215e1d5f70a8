import { basename, dirname, normalize, resolve } from "pathe";
import { teamName } from "../engine/names.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { sample } from "../engine/text.ts";
import { exists, readText, replaceFile, subfolders, unlessMissing } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { workspaceFolder } from "./layout.ts";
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

/** The main checkout of the linked worktree whose `.git` file is in this folder. */
function mainCheckout(folder: string): string | undefined {
  if (!Deno.statSync(`${folder}/.git`).isFile) return undefined;
  const gitFolder = resolve(folder, readText(`${folder}/.git`)!.replace(/^gitdir:/, "").trim());
  const common = readText(`${gitFolder}/commondir`);
  return common && dirname(resolve(gitFolder, common.trim()));
}

/** The project that has teams, found from any of its sub-folders or worktrees. The search ends at a repository's root. */
export function findProject(start: string): string | undefined {
  const hasTeams = (folder: string): boolean => exists(`${workspaceFolder(folder)}/Teams`);
  for (let folder = start;; folder = dirname(folder)) {
    if (hasTeams(folder)) return folder;
    if (exists(`${folder}/.git`)) {
      const main = mainCheckout(folder);
      return main && hasTeams(main) ? main : undefined;
    }
    if (dirname(folder) === folder) return undefined;
  }
}

/** The names of a project's teams. */
export function teamNames(project: string): string[] {
  return subfolders(`${workspaceFolder(project)}/Teams`);
}

/** The team of the project that this name means, in any spelling. */
export function findTeamName(project: string, typed: string): string | undefined {
  const wanted = teamName(typed).toLowerCase();
  const names = teamNames(project);
  return names.find((name) => name === typed) ?? names.find((name) => name.toLowerCase() === wanted);
}

/** Makes this the team that commands act on when none is named. */
export function setCurrentTeam(team: Team): void {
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

/** Finds the team that a command acts on. */
export function locateTeam(host: Host, selection: Selection = {}): Team {
  const start = startFolder(host, selection);
  const project = findProject(start);
  const typed = selection.team ?? (host.env.TEAMWORK_TEAM || undefined);
  const name = project && (typed === undefined ? defaultTeamName(project) : findTeamName(project, typed));
  if (project && name) return new Team(host, project, name);
  const names = project ? teamNames(project) : [];
  if (names.length === 0) {
    throw new Refusal("no-team", `there is no team in ${start}`, "Set one up with: teamwork init");
  }
  const message = typed === undefined ? "this project has several teams" : `there is no team "${typed}"`;
  throw new Refusal("unknown-team", message, `Choose one with --team: ${sample(names)}`);
}
