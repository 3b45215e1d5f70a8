import { unlessDiskFails, writeAll } from "../platform/files.ts";
import type { TeamPaths } from "./layout.ts";
import { appendToLedger, statLedger } from "./ledger-file.ts";
import { readLines } from "./ledger-lines.ts";
import type { Scan } from "./ledger-scan.ts";

/** Cuts the ledger back to an offset. The bytes that are cut are kept in `Runtime/TornTails`. */
function cutLedger(paths: TeamPaths, offset: number): void {
  // They were never committed, so a full disk must not keep the ledger from being cut.
  unlessDiskFails(() => {
    Deno.mkdirSync(paths.runtime, { recursive: true });
    using kept = Deno.openSync(`${paths.runtime}/TornTails`, { append: true, create: true });
    const encoder = new TextEncoder();
    for (const line of readLines(paths.ledger, offset)) writeAll(kept, encoder.encode(`${line.text}\n`));
  });
  Deno.truncateSync(paths.ledger, offset);
}

/** Makes the file end where its last whole command does. */
export async function mendTail(paths: TeamPaths, { end, lacksLineFeed }: Scan): Promise<void> {
  if (end.offset < statLedger(paths).size) cutLedger(paths, end.offset);
  if (lacksLineFeed) await appendToLedger(paths, [Uint8Array.of(10)]);
}
