import { relative } from "pathe";
import { DISPUTES, UNRESOLVED } from "../engine/dispute.ts";
import { policyOf } from "../engine/policy.ts";
import { AGENTS, findLane, ROLES } from "../engine/roster.ts";
import { OPEN, TASKS } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import { sample } from "../engine/text.ts";
import { exists, subfolders } from "../platform/files.ts";
import { liveSlots } from "../store/slots.ts";
import { docsFolder, DOCUMENT_OWNERS } from "../workflow/team-docs.ts";
import { defineCommand } from "./_core/command.ts";
import { paint } from "./_core/lines.ts";

const CODE_FOLDERS = ["src", "lib", "cmd", "internal", "app", "packages", "crates", "rust"];
const TEST_FOLDER = /test|spec|e2e|integration/i;
const MANIFESTS = ("package.json deno.json deno.jsonc pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle " +
  "build.gradle.kts Gemfile composer.json CMakeLists.txt Makefile").split(" ");

function layoutOf(project: string): Record<"code" | "tests" | "manifests", string[]> {
  const folders = subfolders(project).filter((name) => !name.startsWith("."));
  return {
    code: folders.filter((name) => CODE_FOLDERS.includes(name)),
    tests: folders.filter((name) => TEST_FOLDER.test(name)),
    manifests: MANIFESTS.filter((name) => exists(`${project}/${name}`)),
  };
}

export default defineCommand({
  summary: "Show where the team keeps things, who keeps them, and the project's layout",
  examples: ["teamwork map"],
  input: {},
  async run(_input, context) {
    const team = await context.team();
    const { documents, ...records } = await team.read((state) => ({
      base: policyOf(state).base,
      docs: docsFolder(team, teamRecord(state)),
      documents: Object.entries(DOCUMENT_OWNERS).map(([name, role]) => ({
        name,
        owner: findLane(state, role) ?? null,
      })),
      roles: state.list(ROLES).map(({ name: role }) => ({
        role,
        agents: state.list(AGENTS, { role }).map((agent) => agent.name),
        open: state.count(TASKS, { role, status: OPEN }),
        done: state.count(TASKS, { role, status: "done" }),
      })),
      openDisputes: state.count(DISPUTES, { status: UNRESOLVED }),
    }));
    return {
      team: team.name,
      project: team.project,
      folder: team.paths.folder,
      ...records,
      documents: documents.filter(({ name }) => exists(`${records.docs}/${name}`)),
      slotsInUse: liveSlots(team).length,
      layout: layoutOf(team.project),
    };
  },
  text: ({ team, project, folder, base, docs, documents, roles, openDisputes, slotsInUse, layout }) => [
    `Team ${paint("bold", team)} in ${project}`,
    ["  folder", folder],
    ["  base", base ?? "none (no git)"],
    ...Object.entries(layout).map(([part, names]) => [`  ${part}`, sample(names) || "none found"]),
    ["  slots", `${slotsInUse} in use`],
    ["  disputes", `${openDisputes} open`],
    "",
    ["role", "open", "done", "agents"].map((heading) => paint("dim", heading)),
    ...roles.map(({ role, agents, open, done }) => [role, String(open), String(done), sample(agents)]),
    "",
    `Documents in ${relative(project, docs)}`,
    ...[...Map.groupBy(documents, ({ owner }) => owner)]
      .map(([owner, kept]) => [`  ${owner ?? "nobody"}`, kept.map(({ name }) => name).join(", ")]),
  ],
});
