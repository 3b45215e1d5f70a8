import { unlessDiskFails } from "../platform/files.ts";
import type { IndexDatabase } from "./index-database.ts";
import { IndexState } from "./index-state.ts";
import { type Group, IndexWriter } from "./index-writer.ts";
import { type Head, statLedger, writeHead } from "./ledger-file.ts";
import type { Store } from "./store.ts";
import { draftViews } from "./views/refresh.ts";

/** The state that the index holds, which is that of a ledger ending at this head. */
export function stateAt(store: Store, database: IndexDatabase, { n, hash }: Head): IndexState {
  return new IndexState(database, new IndexWriter(database), { n, hash }, store.host.now().toISOString());
}

/** What the ledger has gained. */
export interface Growth {
  touched: Iterable<Group>;
  head: Head;
  /** The index had nothing before. */
  isNew: boolean;
  /** The append, if it is still being synced. Nothing is written unless it succeeds. */
  appended?: Promise<void>;
}

/**
 * Brings all that is derived up to the ledger. The index is committed last,
 * so that if this process dies on the way, the next one replays the same records and does all of it again.
 */
export async function publish(store: Store, database: IndexDatabase, growth: Growth): Promise<void> {
  const { paths } = store;
  const { head } = growth;
  const writeViews = await draftViews(store, stateAt(store, database, head), growth.touched);
  await growth.appended;
  unlessDiskFails(() => writeHead(paths, head));
  // A new link changes the ledger's stamp, so it comes before the stamp is taken.
  if (growth.isNew) {
    const { keepLedger } = await import("./kept-ledger.ts");
    unlessDiskFails(() => keepLedger(paths));
  }
  writeViews();
  const stat = statLedger(paths);
  database.setMeta({ n: head.n, hash: head.hash, ...stat, offset: stat.size });
  database.exec("COMMIT");
}
