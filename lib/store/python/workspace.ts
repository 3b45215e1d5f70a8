import { dirname } from "pathe";
import { readText, subfolders } from "../../platform/files.ts";
import type { TeamPaths } from "../layout.ts";
import { MEMORY_FILES } from "../views/memory.ts";

const ROLE_FILES = ["TaskQueue.md", ...Object.values(MEMORY_FILES)];
const TEAM_FILES = [
  "Criteria.md",
  "Tests.md",
  "TestPlan.md",
  "Reviews.md",
  "Disputes.md",
  "Skills.md",
  "Decisions.md",
  "Global/GlobalMemory.md",
  "Global/GlobalMemoryArchive.md",
  "Global/RedLines.md",
];

/** What the Python tool left in a team's folder. */
export interface Workspace {
  /** The text of each record file, by its path in the team folder. */
  files: Map<string, string>;
  roleFolders: string[];
  agentFolders: string[];
  /** The project's `docs/Team/Decisions.md` and `Archive.md`. */
  decisions: string;
  archive: string;
  /** The repository's local branches. */
  branches: Set<string>;
}

/** Reads the record files, those that an old layout kept in `Agents/` included. */
export function readWorkspace({ folder, project }: TeamPaths): Omit<Workspace, "branches"> {
  const roleFolders = subfolders(`${folder}/Roles`);
  const agentFolders = subfolders(`${folder}/Agents`);
  const owners = [...roleFolders.map((name) => `Roles/${name}`), ...agentFolders.map((name) => `Agents/${name}`)];
  const files = new Map<string, string>();
  for (const file of [...TEAM_FILES, ...owners.flatMap((owner) => ROLE_FILES.map((name) => `${owner}/${name}`))]) {
    const text = readText(`${folder}/${file}`);
    if (text !== undefined) files.set(file, text);
  }
  const [decisions, archive] = ["Decisions", "Archive"].map((name) =>
    readText(`${project}/docs/Team/${name}.md`) ?? ""
  );
  return { files, roleFolders, agentFolders, decisions, archive };
}

/** Copies files of the team folder to where the originals are kept, and syncs them: views are about to replace them. */
export function keepOriginals(paths: TeamPaths, files: Iterable<string>): void {
  for (const file of files) {
    const copy = `${paths.originals}/${file}`;
    Deno.mkdirSync(dirname(copy), { recursive: true });
    Deno.writeFileSync(copy, Deno.readFileSync(`${paths.folder}/${file}`));
    using written = Deno.openSync(copy, { write: true });
    written.syncSync();
  }
}
