import { dirname } from "pathe";
import { folderName } from "../engine/names.ts";
import { roleTitle } from "../engine/roles.ts";
import { type Agent, AGENTS, ROLES } from "../engine/roster.ts";
import { teamRecord } from "../engine/team.ts";
import { pathInside } from "../platform/file-tree.ts";
import { exists, readText, replaceFile, unlessMissing } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { ensureSettings } from "../store/settings.ts";
import type { Team } from "../store/team.ts";
import { charterPath, standardCharter } from "./charter.ts";
import { blockOf, withBlock } from "./managed-block.ts";
import { template } from "./skill-bundle.ts";
import { blankDocument, DOCS, docsRoot, DOCUMENT_OWNERS } from "./team-docs.ts";

/** What became of the block in an `AGENTS.md`. */
export type BlockOutcome = "created" | "updated" | "unchanged" | "links-outside" | "not-text";

/** Why an `AGENTS.md` was left alone, for the outcomes where it was. */
export const BLOCK_OBSTACLES: Partial<Record<BlockOutcome, string>> = {
  "links-outside": "AGENTS.md is a link to a missing file or to one outside the project",
  "not-text": "AGENTS.md is not a UTF-8 text file",
};

/** A file's exact text, byte order mark included; `undefined` if writing that text back would change the file. */
function exactText(path: string): string | undefined {
  if (!Deno.statSync(path).isFile) return undefined;
  const text = Deno.readTextFileSync(path);
  return /[\0\uFFFD]/.test(text) ? undefined : text;
}

/** Creates or updates the managed block of the `AGENTS.md` in a folder. A link is followed, and stays a link. */
export function writeAgentsBlock(host: Host, root: string): BlockOutcome {
  const inside = pathInside(root, "AGENTS.md");
  if (inside === undefined) return "links-outside";
  const path = `${root}/${inside}`;
  const stat = unlessMissing(() => Deno.statSync(path));
  const before = stat ? exactText(path) : "";
  if (before === undefined) return "not-text";
  const after = withBlock(before, template(host, "AGENTS.md"));
  if (after === before) return "unchanged";
  replaceFile(path, after, stat?.mode ?? undefined);
  return stat ? "updated" : "created";
}

function writeIfAbsent(path: string, text: string): void {
  if (unlessMissing(() => Deno.lstatSync(path))) return;
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text);
}

/** Writes a page whose generated part lies between markers. One that has lost them is set aside, not overwritten. */
function writeGenerated(path: string, body: string, force: boolean): void {
  const before = readText(path);
  if (before === undefined) return writeIfAbsent(path, withBlock("", body));
  if (!force) return;
  if (blockOf(before) !== undefined) return replaceFile(path, withBlock(before, body));
  let number = 1;
  while (exists(`${path}.old-${number}`)) number++;
  Deno.renameSync(path, `${path}.old-${number}`);
  replaceFile(path, withBlock("", body));
}

/** An agent's own folder. */
export function agentFolder(team: Team, name: string): string {
  return `${team.paths.folder}/Agents/${folderName(name)}`;
}

function writeAgentFolder(team: Team, { name, role }: Agent, force: boolean): void {
  const folder = agentFolder(team, name);
  for (const part of ["Artifacts", "Reports", "Scratch"]) Deno.mkdirSync(`${folder}/${part}`, { recursive: true });
  const values = { agent: name, role, title: roleTitle(role), roleFolder: folderName(role), team: team.name };
  const steps = template(team.host, role === "reviewer" ? "reviewer-steps.md" : "author-steps.md", values).trim();
  writeGenerated(`${folder}/StartHere.md`, template(team.host, "StartHere.md", { ...values, steps }), force);
  writeIfAbsent(`${folder}/WorkLog.md`, `# Work log of ${name}\n`);
  writeIfAbsent(`${folder}/Inbox.md`, `# Inbox of ${name}\n`);
}

/**
 * Writes whichever of a team's guides, charters and documents are missing; `force` also renews the generated text.
 * Returns what the user should know of a file that was left alone.
 */
export async function scaffoldTeam(team: Team, { force = false }: { force?: boolean } = {}): Promise<string[]> {
  const { host } = team;
  const { record, roles, agents } = await team.read((state) => ({
    record: teamRecord(state),
    roles: state.list(ROLES),
    agents: state.list(AGENTS),
  }));
  await ensureSettings(team);
  const root = docsRoot(team, record);
  const docs = `\`${DOCS}/\` in ${record.docs ? "the project" : "this folder"}`;
  return team.locked(() => {
    writeGenerated(`${team.paths.folder}/TeamMap.md`, template(host, "TeamMap.md", { team: team.name, docs }), force);
    for (const { name } of roles) writeGenerated(charterPath(team, name), standardCharter(host, name), force);
    for (const agent of agents) writeAgentFolder(team, agent, force);
    for (const name of Object.keys(DOCUMENT_OWNERS)) {
      writeIfAbsent(`${root}/${DOCS}/${name}`, blankDocument(host, name));
    }
    const obstacle = BLOCK_OBSTACLES[writeAgentsBlock(host, root)];
    return obstacle ? [`${obstacle}, so it has no Teamwork block.`] : [];
  });
}
