import { exists } from "../platform/files.ts";
import { readLines } from "./ledger-lines.ts";
import { parseRecord } from "./ledger-record.ts";
import type { Store } from "./store.ts";

function hasOwnCommand(ledger: string): boolean {
  return exists(ledger) && readLines(ledger).some(({ text }) => {
    const record = text.includes('"changes"') && parseRecord(text);
    return record && record.changes && !record.more;
  });
}

/** Imports the team's folder if it is a workspace of the Python tool. The caller holds the team's lock. */
export async function adoptWorkspace(store: Store): Promise<void> {
  const { folder, ledger } = store.paths;
  if (hasOwnCommand(ledger) || !["Roles", "Agents", "Global"].some((name) => exists(`${folder}/${name}`))) return;
  await (await import("./python/import.ts")).importWorkspace(store);
}
