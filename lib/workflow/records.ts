import { type Identity, SYSTEM } from "../engine/actor.ts";
import { ARCHIVE, type ArchiveEntry, archiveLines } from "../engine/archive.ts";
import { policyOf } from "../engine/policy.ts";
import { type Draft, patch } from "../engine/state.ts";
import { type TeamRecord, teamRecord } from "../engine/team.ts";
import { type Reconcile, supersededFiles } from "../git/checkout.ts";
import { changedPaths } from "../git/revisions.ts";
import { textAt, treeWith } from "../git/tree.ts";
import { criticalSecrets } from "../inspect/privacy-rules.ts";
import { exists, readText } from "../platform/files.ts";
import { homeFolder } from "../platform/user-folders.ts";
import type { Team } from "../store/team.ts";
import { blockOf, withBlock } from "./managed-block.ts";
import { blankDocument, DOCS, docsFolder, ownDocs } from "./team-docs.ts";
import { gitOf } from "./team-git.ts";

const ARCHIVE_FILE = `${DOCS}/Archive.md`;

type Entry = Omit<ArchiveEntry, "id" | "status">;

function codeSpan(text: string): string {
  const longest = [...text.matchAll(/`+/g)].reduce((most, [run]) => Math.max(most, run.length), 0);
  const [fence, space] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return fence + space + text + space + fence;
}

/** Entries as Markdown. What agents wrote stays inert, and neither a secret nor the user's home folder is published. */
function archiveText(team: Team, entries: readonly Entry[]): string {
  const home = homeFolder(team.host.env) ?? "";
  const publishable = (text: string): string => {
    if (criticalSecrets(ARCHIVE_FILE, text).length > 0) return "(withheld: it looks like a secret)";
    return (home.length > 1 ? text.replaceAll(home, "~") : text).replace(/\p{Cc}/gu, " ");
  };
  const style = {
    title: (text: string): string => publishable(text).replace(/[\\`*_[\]<]/g, "\\$&"),
    text: (text: string): string => codeSpan(publishable(text)),
  };
  return entries.map((entry) => {
    const [heading, ...list] = archiveLines(entry, style);
    return `\n${heading}\n\n${list.join("\n")}\n`;
  }).join("");
}

/** Reconciles a file that is as it will be, the archive, and `disposable` ones: those that only set-up has written. */
export function reconciler(team: Team, disposable: readonly string[] = []): Reconcile {
  return ({ path, local, committed, incoming }) => {
    if (local === incoming || disposable.includes(path)) return incoming;
    if (path !== ARCHIVE_FILE) return undefined;
    if (incoming.startsWith(local)) return incoming;
    const earlier = committed ?? blankDocument(team.host, "Archive.md");
    return incoming.startsWith(earlier) ? local + incoming.slice(earlier.length) : undefined;
  };
}

/** The untouched files from set-up in the project's checkout, whether or not the base has taken them in since. */
export async function setUpFiles(team: Team): Promise<string[]> {
  const { docs, base } = await team.read((state) => ({ docs: teamRecord(state).docs, base: policyOf(state).base }));
  if (!docs || base === null) return [];
  const landed = await supersededFiles(gitOf(team), `refs/heads/${base}`, reconciler(team));
  const ours = landed.filter(({ path, local }) => path.startsWith(`${DOCS}/`) || blockOf(local) !== undefined);
  return [...await ownDocs(team), ...ours.map(({ path }) => path)];
}

/** The team's records on top of a merged commit. */
export interface Records {
  tree: string;
  /** Whether the tree holds the entries. It does not where the project ignores the archive. */
  archived: boolean;
  /** The files from set-up that it takes in. */
  disposable: string[];
}

/** The tree of `merged` with these entries appended to the archive, and with what set-up left uncommitted. */
export async function recordsOn(
  team: Team,
  { from, merged }: { from: string; merged: string },
  entries: readonly Entry[],
): Promise<Records | undefined> {
  const git = gitOf(team);
  const [disposable, archive] = await Promise.all([ownDocs(team), textAt(git, merged, ARCHIVE_FILE)]);
  const archived = archive !== undefined || await git.ask(["check-ignore", "--quiet", ARCHIVE_FILE]) === undefined;
  const blobs = new Map<string, string>();
  const store = async (path: string, stdin: string): Promise<void> =>
    void blobs.set(path, await git.run(["hash-object", "-w", "--stdin"], { stdin }));

  if (disposable.length > 0) {
    const rewritten = await changedPaths(git, from, merged);
    const hashes = (await git.run(["hash-object", "-w", "--", ...disposable])).split("\n");
    for (const [index, path] of disposable.entries()) {
      const block = blockOf(readText(`${team.project}/${path}`) ?? "");
      if (!rewritten.includes(path)) blobs.set(path, hashes[index]);
      else if (block !== undefined) await store(path, withBlock(await textAt(git, merged, path) ?? "", block));
    }
  }
  if (archived) {
    await store(ARCHIVE_FILE, (archive ?? blankDocument(team.host, "Archive.md")) + archiveText(team, entries));
  }
  if (blobs.size === 0) return undefined;
  const files = [...blobs].map(([path, blob]) => ({ mode: "100644", blob, path }));
  return { tree: await treeWith(git, merged, files), archived, disposable };
}

/** Runs a rule and does what {@link fileArchive} does, in one transaction. */
export async function writeAndFile<T>(
  team: Team,
  who: Identity,
  rule: (draft: Draft) => T,
  { evenWithDocs = false } = {},
): Promise<T> {
  const { result, record, entries } = await team.write(who, (draft) => {
    const result = rule(draft);
    const record = teamRecord(draft);
    const entries = record.docs && record.git && !evenWithDocs ? [] : draft.list(ARCHIVE, { status: "pending" });
    const filed = entries.map(({ id }) => patch(ARCHIVE, id, { status: "filed" }));
    if (filed.length > 0) draft.record({ action: "archive.file", target: entries[0].task }, ...filed);
    return { result, record, entries };
  });
  if (entries.length > 0) appendToArchive(team, record, entries);
  return result;
}

/** Appends the pending entries to the archive file. Where landings commit that file, they wait for the next one. */
export function fileArchive(team: Team, options?: { evenWithDocs?: boolean }): Promise<void> {
  return writeAndFile(team, SYSTEM, () => {}, options);
}

function appendToArchive(team: Team, record: TeamRecord, entries: readonly Entry[]): void {
  const folder = docsFolder(team, record);
  const heading = exists(`${folder}/Archive.md`) ? "" : blankDocument(team.host, "Archive.md");
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(`${folder}/Archive.md`, heading + archiveText(team, entries), { append: true });
}
