import { folderName } from "../engine/names.ts";
import { roleTitle } from "../engine/roles.ts";
import { readText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import type { Team } from "../store/team.ts";
import { withoutMarkers } from "./managed-block.ts";
import { skillFile, template } from "./skill-bundle.ts";

/** Where a team keeps its copy of a role's charter, which the user may edit. */
export function charterPath(team: Team, role: string): string {
  return `${team.paths.folder}/Roles/${folderName(role)}/Role.md`;
}

/** The skill's charter of a role, followed by the conduct that all roles share. */
export function standardCharter(host: Host, role: string): string {
  const duties = skillFile(host, `roles/${role}.md`) ?? template(host, "custom-role.md", { title: roleTitle(role) });
  return `${duties.trim()}\n\n${template(host, "conduct.md").trim()}`;
}

/** A role's standing instructions, fit for a system prompt: the team's `Role.md`, else the skill's charter. */
export function charterOf(team: Team, role: string): string {
  return withoutMarkers(readText(charterPath(team, role)) ?? "").trim() || standardCharter(team.host, role);
}
