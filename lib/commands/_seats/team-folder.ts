import { basename, relative, resolve } from "pathe";
import { Refusal } from "../../engine/refusal.ts";
import { agentId } from "../../engine/roster.ts";
import { type Kind, kind, type State } from "../../engine/state.ts";
import { entryNames } from "../../platform/file-tree.ts";
import type { Team } from "../../store/team.ts";
import { type Document, faultIn, readDocument } from "./document.ts";
import { asName, declaredName } from "./role-file.ts";

const MOST_SEATS = 1000;

/** Where a team's role files are, and where its seats work. Paths are relative to the project, which may move. */
export interface Seating {
  roleFolder: string;
  cwd: string;
}

/** One record a team, under `SEATING_ID`. */
export const SEATING: Kind<Seating> = kind<Seating>("seating");
export const SEATING_ID = "seating";

/** The name of a seat's role file within the role folder. Its id is the agent's. */
export const ROLE_FILES: Kind<{ name: string }> = kind<{ name: string }>("role-file");

/** A team's seating, with absolute paths. A team that was not made from files keeps role files in its own folder. */
export function seatingOf(team: Team, state: State): Seating {
  const { roleFolder, cwd } = state.get(SEATING, SEATING_ID) ?? { roleFolder: `${team.paths.folder}/Seats`, cwd: "." };
  return { roleFolder: resolve(team.project, roleFolder), cwd: resolve(team.project, cwd) };
}

/** A seating as it is recorded. */
export function relativeSeating({ project }: Team, { roleFolder, cwd }: Seating): Seating {
  return { roleFolder: relative(project, roleFolder), cwd: relative(project, cwd) };
}

/** The path of a folder's entry, which may be saved in another letter case. */
function entryIn(folder: string, wanted: string): string {
  const matches = entryNames(folder).filter((name) => name.toLowerCase() === wanted.toLowerCase());
  return `${folder}/${matches.includes(wanted) ? wanted : matches[0] ?? wanted}`;
}

/** Hidden files, such as an editor's lock files, are no roles. */
function rolePaths(roleFolder: string): string[] {
  return entryNames(roleFolder).filter((name) => /^[^.].*\.md$/i.test(name)).map((name) => `${roleFolder}/${name}`);
}

function stemOf(path: string): string {
  return basename(path).slice(0, -".md".length);
}

/** The role file that a seat has, or would get. */
export function rolePathFor(roleFolder: string, name: string): string {
  const isNamesake = (path: string): boolean => !!asName(stemOf(path)) && agentId(stemOf(path)) === agentId(name);
  return rolePaths(roleFolder).find(isNamesake) ?? `${roleFolder}/${name}.md`;
}

function seatName(file: Document): string {
  const name = asName(stemOf(file.path)) ?? asName(declaredName(file));
  if (name) return name;
  const cause = "its name cannot name an agent; rename it, or add an agent_id of ASCII letters, digits and hyphens";
  throw faultIn(file.path, undefined, cause);
}

/** A folder that describes a team. */
export interface TeamFolder {
  teamFile: Document;
  roleFolder: string;
  roles: { name: string; file: Document }[];
}

/** Reads `TEAM.md` and `agents/*.md`. */
export function readTeamFolder(folder: string): TeamFolder {
  const hint = "A team's folder holds TEAM.md, with the goal, and one agents/NAME.md for each worker.";
  const teamFile = readDocument(entryIn(folder, "TEAM.md"));
  if (!teamFile) throw new Refusal("no-team-file", `there is no ${folder}/TEAM.md`, hint);
  const roleFolder = entryIn(Deno.realPathSync(folder), "agents");
  const paths = rolePaths(roleFolder);
  if (paths.length === 0) throw new Refusal("no-role-files", `there is no role file in ${roleFolder}`, hint);
  if (paths.length > MOST_SEATS) throw faultIn(roleFolder, undefined, `it has over ${MOST_SEATS} role files`);
  const roles = new Map<string, TeamFolder["roles"][number]>();
  for (const path of paths) {
    const file = readDocument(path);
    if (!file) throw faultIn(path, undefined, "it links to a file that does not exist");
    const name = seatName(file);
    const twin = roles.get(agentId(name));
    if (twin) throw faultIn(path, undefined, `it names the same agent as ${twin.file.path}`);
    roles.set(agentId(name), { name, file });
  }
  return { teamFile, roleFolder, roles: [...roles.values()] };
}
