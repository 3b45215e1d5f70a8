import { resolve } from "pathe";
import { readText, unlessMissing } from "../platform/files.ts";

/** The folder that holds all of a project's teams. It ignores itself in git. */
export function workspaceFolder(project: string): string {
  return `${project}/.pi/Teamwork`;
}

/** Where one team keeps its files. */
export interface TeamPaths {
  project: string;
  name: string;
  folder: string;
  ledger: string;
  lock: string;
  settings: string;
  /** What can be rebuilt or lost: the index, logs, leases. */
  runtime: string;
  head: string;
  index: string;
  /** Has text while a landing may be unsettled, so that other commands need not ask the ledger. */
  landing: string;
  /** The files of the Python tool, as they were when they were imported. */
  originals: string;
}

/** The paths of a project's team. */
export function teamPaths(project: string, name: string): TeamPaths {
  const folder = `${workspaceFolder(project)}/Teams/${name}`;
  const runtime = `${folder}/Runtime`;
  return {
    project,
    name,
    folder,
    ledger: `${folder}/Ledger.jsonl`,
    lock: `${folder}/Ledger.lock`,
    settings: `${folder}/Settings.json`,
    runtime,
    head: `${runtime}/LedgerHead.json`,
    index: `${runtime}/Index.sqlite`,
    landing: `${runtime}/Landing`,
    originals: `${folder}/Imported`,
  };
}

/** Git's own directory for the checkout whose top is this folder, if it is one. */
export function gitFolder(checkout: string): string | undefined {
  const path = `${checkout}/.git`;
  const info = unlessMissing(() => Deno.statSync(path));
  if (!info?.isFile) return info && path;
  return resolve(checkout, readText(path)!.replace(/^gitdir:/, "").trim());
}

/** Creates a team's folders, hidden from git. */
export function createTeamFolder(paths: TeamPaths): void {
  Deno.mkdirSync(paths.runtime, { recursive: true });
  // Every command looks at this file, and to find one missing takes Deno twenty times as long.
  Deno.writeTextFileSync(paths.landing, "", { append: true });
  Deno.writeTextFileSync(`${workspaceFolder(paths.project)}/.gitignore`, "*\n");
}
