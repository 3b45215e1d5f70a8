import { basename } from "pathe";
import { policyOf } from "../engine/policy.ts";
import { type TeamRecord, teamRecord } from "../engine/team.ts";
import { pathInside } from "../platform/file-tree.ts";
import { readText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import type { Team } from "../store/team.ts";
import { blockOf, withBlock } from "./managed-block.ts";
import { template } from "./skill-bundle.ts";
import { gitOf } from "./team-git.ts";

/** The team's documents, relative to the project or to the team folder. */
export const DOCS = "docs/Team";

/** The role that keeps each document. */
export const DOCUMENT_OWNERS: Readonly<Record<string, string>> = {
  "Project.md": "ceo",
  "Plan.md": "project-manager",
  "Board.md": "project-manager",
  "Decisions.md": "architect",
  "Architecture.md": "architect",
  "Research.md": "product-manager",
  "Design.md": "designer",
  "Risks.md": "coo",
  "Costs.md": "cfo",
  "Release.md": "release-engineer",
  "Archive.md": "ceo",
};

/** The folder that holds `AGENTS.md` and `docs/Team`: the project, or without `docs`, the team folder. */
export function docsRoot(team: Team, record: Pick<TeamRecord, "docs">): string {
  return record.docs ? team.project : team.paths.folder;
}

/** Where `Archive.md` and its siblings live. */
export function docsFolder(team: Team, record: Pick<TeamRecord, "docs">): string {
  return `${docsRoot(team, record)}/${DOCS}`;
}

/** What a document holds before anyone writes in it, such as the heading of `Archive.md`. */
export function blankDocument(host: Host, name: string): string {
  return template(host, `docs/${name}`);
}

function sameText(one: string, other: string): boolean {
  return one.replaceAll("\r\n", "\n").trim() === other.replaceAll("\r\n", "\n").trim();
}

/**
 * The files that set-up left in the project's checkout and the base branch still lacks, relative to the project.
 * A file that is ignored, or that holds any uncommitted word of the user's, is not ours to commit.
 */
export async function ownDocs(team: Team): Promise<string[]> {
  const { docs, base } = await team.read((state) => ({ docs: teamRecord(state).docs, base: policyOf(state).base }));
  if (!docs || base === null) return [];
  const git = gitOf(team);
  const agentsFile = pathInside(team.project, "AGENTS.md");
  const documents = Object.keys(DOCUMENT_OWNERS).map((name) => `${DOCS}/${name}`);
  const listing = ["--literal-pathspecs", "ls-files", "-z", "--others", "--modified", "--exclude-standard", "--"];
  const changed = await git.run([...listing, ...documents, ...agentsFile ? [agentsFile] : []]);

  const isOurs = async (path: string): Promise<boolean> => {
    const text = readText(`${team.project}/${path}`);
    if (text === undefined) return false;
    const { code, stdout } = await git.attempt(["cat-file", "blob", `refs/heads/${base}:${path}`]);
    if (path !== agentsFile) return code !== 0 && sameText(text, blankDocument(team.host, basename(path)));
    const block = blockOf(text);
    return block !== undefined && !sameText(text, stdout) && sameText(text, withBlock(stdout, block));
  };
  const paths = [...new Set(changed.split("\0").filter(Boolean))];
  const verdicts = await Promise.all(paths.map(isOurs));
  return paths.filter((_, index) => verdicts[index]);
}
