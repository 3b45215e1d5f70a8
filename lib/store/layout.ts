/** The folder that holds all of a project's teams. It ignores itself in git. */
export function workspaceFolder(project: string): string {
  return `${project}/.pi/Teamwork`;
}

/** Where one team keeps its files. */
export interface TeamPaths {
  folder: string;
  ledger: string;
  lock: string;
  settings: string;
  /** What can be rebuilt or lost: the index, logs, leases. */
  runtime: string;
  head: string;
  index: string;
}

/** The paths of a project's team. */
export function teamPaths(project: string, name: string): TeamPaths {
  const folder = `${workspaceFolder(project)}/Teams/${name}`;
  const runtime = `${folder}/Runtime`;
  return {
    folder,
    ledger: `${folder}/Ledger.jsonl`,
    lock: `${folder}/Ledger.lock`,
    settings: `${folder}/Settings.json`,
    runtime,
    head: `${runtime}/LedgerHead.json`,
    index: `${runtime}/Index.sqlite`,
  };
}
