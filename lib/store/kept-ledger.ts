// A hard link to each ledger lives in git's own directory, where `git clean` does not reach. It costs no write.
import { dirname } from "pathe";
import { Refusal } from "../engine/refusal.ts";
import { exists, unlessMissing } from "../platform/files.ts";
import { gitFolder, type TeamPaths } from "./layout.ts";
import { type Head, readHead, START, statLedger } from "./ledger-file.ts";
import { readLines } from "./ledger-lines.ts";
import { type Scan, scanLedger } from "./ledger-scan.ts";

const EXTENSION = ".jsonl";

function keptFolder(project: string): string | undefined {
  const git = gitFolder(project);
  return git && `${git}/teamwork/ledgers`;
}

function keptPath({ project, name }: TeamPaths): string | undefined {
  const folder = keptFolder(project);
  return folder && `${folder}/${name}${EXTENSION}`;
}

/** The teams of a project that have a kept ledger. */
export function keptTeamNames(project: string): string[] {
  const folder = keptFolder(project);
  const entries = (folder && unlessMissing(() => [...Deno.readDirSync(folder)])) || [];
  return entries.filter(({ name }) => name.endsWith(EXTENSION)).map(({ name }) => name.slice(0, -EXTENSION.length))
    .sort();
}

/** The kept ledger, if it is no longer the same file as the team's own, because that was deleted or replaced. */
export function partedCopy(paths: TeamPaths): { path: string; size: number } | undefined {
  const path = keptPath(paths);
  const info = path ? unlessMissing(() => Deno.statSync(path)) : undefined;
  return info?.size && String(info.ino) !== statLedger(paths).inode ? { path: path!, size: info.size } : undefined;
}

/** Verifies a parted copy. */
export function scanCopy({ path, size }: { path: string; size: number }): Promise<Scan> {
  return scanLedger(path, { from: START, to: size, head: undefined });
}

/** The furthest that the ledger is known to have come, by the head file or by the kept ledger. */
export async function committedHead(paths: TeamPaths): Promise<Head | undefined> {
  const head = readHead(paths);
  const copy = partedCopy(paths);
  const kept = copy && (await scanCopy(copy)).end;
  return kept && kept.n > (head?.n ?? 0) ? kept : head;
}

function isStartOfLedger(paths: TeamPaths, { path, size }: { path: string; size: number }): boolean {
  if (size > statLedger(paths).size) return false;
  const own = readLines(paths.ledger, 0, size);
  try {
    return readLines(path).every(({ text }) => text === own.next().value?.text);
  } finally {
    own.return(undefined);
  }
}

/** Stops the kept ledger from standing for the team, and returns where it now is. Call it when deleting a team. */
export function retireKeptLedger(paths: TeamPaths): string | undefined {
  const path = keptPath(paths);
  if (!path || !exists(path)) return undefined;
  let number = 1;
  while (exists(`${path}.${number}`)) number++;
  Deno.renameSync(path, `${path}.${number}`);
  return `${path}.${number}`;
}

/** Links the ledger into git's directory. An earlier one that holds anything else is retired, not deleted. */
export function keepLedger(paths: TeamPaths): void {
  const path = keptPath(paths);
  if (!path) return;
  const copy = partedCopy(paths);
  if (!copy && unlessMissing(() => Deno.statSync(path))?.size) return;
  if (copy && !isStartOfLedger(paths, copy)) retireKeptLedger(paths);
  unlessMissing(() => Deno.removeSync(path));
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.linkSync(paths.ledger, path);
}

/** The refusal for a team whose ledger is gone, but kept. */
export function lostLedger(name: string): Refusal {
  const hint = `Bring it back with: teamwork ledger restore --team ${name}\n` +
    `Or give it up and start afresh: teamwork ledger restore --team ${name} --discard`;
  return new Refusal("ledger-lost", `the ledger of team ${name} was deleted, but git's directory has kept it`, hint);
}

/** The refusal for a team that has no ledger. */
export function missingLedger(paths: TeamPaths): Refusal {
  if (partedCopy(paths)) return lostLedger(paths.name);
  const hint = readHead(paths)
    ? 'Restore Ledger.jsonl from a copy, or put the loss on record with: teamwork ledger repair --reason "why"'
    : "Set it up with: teamwork init";
  return new Refusal("no-ledger", `team ${paths.name} has no ledger`, hint);
}
