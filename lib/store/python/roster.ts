import { slug } from "../../engine/names.ts";
import { builtInRole } from "../../engine/roles.ts";
import { agentId, enrol, findAgent, roleOf, ROLES } from "../../engine/roster.ts";
import { type Draft, put, type State } from "../../engine/state.ts";
import type { Grammar } from "../views/markdown.ts";
import { type Source, sourcesIn } from "./source.ts";
import type { Workspace } from "./workspace.ts";

const RESERVED = ["user", "system", "all", "global"];

/** A name whose folder is this one. The hyphens of a numbered name are already there. */
function nameOf(folder: string): string {
  const words = /-\d+$/.test(folder) ? folder : folder.replace(/([a-z0-9])([A-Z])|([A-Z])(?=[A-Z][a-z])/g, "$1$3-$2");
  const name = slug(words, 56);
  return RESERVED.includes(name) ? `${name}-agent` : name;
}

/** The role that a folder or a name in a record stands for. */
export function roleNamed(state: State, name: string): string {
  const namesake = (typed: string): string | undefined =>
    state.list(ROLES).find((role) => agentId(role.name) === agentId(typed))?.name;
  return findAgent(state, name)?.role ?? builtInRole(name) ?? namesake(name) ?? namesake(name.replace(/-\d+$/, "")) ??
    roleOf(state, nameOf(name));
}

/** A name in a record, in the spelling that the roster has. */
export function agentNamed(state: State, name: string | null): string | null {
  if (name === null) return null;
  const role = builtInRole(name);
  return findAgent(state, name)?.name ?? (role && !/\d$/.test(name) ? role : name.toLowerCase());
}

/** Records a role for each folder in `Roles/`, and an agent for each in `Agents/`. */
export function importRoster(draft: Draft, { roleFolders, agentFolders }: Workspace): void {
  for (const name of new Set(roleFolders.map((folder) => builtInRole(folder) ?? nameOf(folder)))) {
    draft.record({ action: "import.role", target: name, role: name }, put(ROLES, name, { name, harness: null }));
  }
  for (const folder of agentFolders) enrol(draft, nameOf(folder), { role: roleNamed(draft, folder) });
}

/** The records in every role's files of these names, by role. */
export function sourcesByRole(
  state: State,
  { files }: Workspace,
  names: string[],
  grammar: Grammar,
): Map<string, Source[]> {
  const found = new Map<string, Source[]>();
  for (const [file, text] of files) {
    const [, folder, name] = file.split("/");
    if (!names.includes(name)) continue;
    const role = roleNamed(state, folder);
    found.set(role, (found.get(role) ?? []).concat(sourcesIn(file, text, grammar)));
  }
  return found;
}
