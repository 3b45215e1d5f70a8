import type { Identity } from "../engine/actor.ts";
import type { Draft, State } from "../engine/state.ts";
import { unlessDiskFails } from "../platform/files.ts";
import { adoptWorkspace } from "./adopt.ts";
import { mendTailFor, type Purpose, refuseUnusable, replayUnseen } from "./catch-up.ts";
import { IndexDatabase, IndexError } from "./index-database.ts";
import { IndexDraft } from "./index-draft.ts";
import { IndexState } from "./index-state.ts";
import { IndexWriter } from "./index-writer.ts";
import { keepLedger } from "./kept-ledger.ts";
import { appendToLedger, type Head, statLedger, writeHead } from "./ledger-file.ts";
import type { Store } from "./store.ts";
import { refreshViews } from "./views/refresh.ts";

function stateAt(store: Store, database: IndexDatabase, { n, hash }: Head): IndexState {
  return new IndexState(database, new IndexWriter(database), { n, hash }, store.host.now().toISOString());
}

/**
 * Brings all that is derived up to a ledger that ends at `head`. The index is committed last,
 * so that if this process dies on the way, the next one replays the same records and does all of it again.
 */
async function publish(
  store: Store,
  database: IndexDatabase,
  writer: IndexWriter,
  head: Head,
  isNew: boolean,
): Promise<void> {
  const { paths } = store;
  unlessDiskFails(() => writeHead(paths, head));
  // A new link changes the ledger's stamp, so it comes before the stamp is taken.
  if (isNew) unlessDiskFails(() => keepLedger(paths));
  writer.flush();
  await refreshViews(store, stateAt(store, database, head), writer.touched.values());
  const stat = statLedger(paths);
  database.setMeta({ n: head.n, hash: head.hash, ...stat, offset: stat.size });
  database.exec("COMMIT");
}

/** Brings the index up to the ledger's last whole command, and returns that command's last record. */
async function catchUp(store: Store, database: IndexDatabase, purpose: Purpose): Promise<Head> {
  const meta = database.meta();
  const replayed = await replayUnseen(database, store.paths, meta, purpose);
  if (!replayed) return meta;
  const [scan, writer] = replayed;
  refuseUnusable(stateAt(store, database, scan.end));
  const isMended = mendTailFor(purpose, store.paths, scan) !== undefined;
  // Otherwise the transaction stays open: this reader sees what was replayed, and none of it is kept.
  if (isMended && scan.end.n > 0) await publish(store, database, writer, scan.end, meta.offset === 0);
  else if (isMended) database.exec("COMMIT");
  return scan.end;
}

/** Tries the index on disk, then one rebuilt there, then one in memory for a full or read-only disk. */
async function withIndex<T>(
  store: Store,
  purpose: Purpose,
  action: (database: IndexDatabase, head: Head) => T | Promise<T>,
): Promise<T> {
  const { index } = store.paths;
  const attempt = async (open: () => IndexDatabase): Promise<T> => {
    using database = open();
    const { n, hash } = await catchUp(store, database, purpose);
    return await action(database, { n, hash });
  };
  const unlessIndexFails = async (open: () => IndexDatabase): Promise<[T] | undefined> => {
    try {
      return [await attempt(open)];
    } catch (error) {
      if (!(error instanceof IndexError)) throw error;
    }
  };
  const stored = purpose.strict ? undefined : await unlessIndexFails(() => IndexDatabase.open(index));
  if (stored) return stored[0];
  await adoptWorkspace(store);
  const rebuilt = await unlessIndexFails(() => IndexDatabase.create(index));
  return rebuilt ? rebuilt[0] : attempt(() => IndexDatabase.create());
}

/** Answers a question from the index, or with `strict`, from a full replay. The caller holds the team's lock. */
export function readTransaction<T>(store: Store, strict: boolean, query: (state: State) => T): Promise<T> {
  return withIndex(store, { strict, writes: false }, (database, head) => query(stateAt(store, database, head)));
}

/** Runs a rule and commits what it records, all or nothing. The caller holds the team's lock. */
export function writeTransaction<T>(store: Store, who: Identity, rule: (draft: Draft) => T): Promise<T> {
  return withIndex(store, { strict: false, writes: true }, async (database, before) => {
    database.begin();
    const writer = new IndexWriter(database);
    const draft = new IndexDraft(database, writer, before, store.host.now().toISOString(), who);
    const result = rule(draft);
    if (draft.isEmpty) return result;
    writer.flush();
    const { pieces, head } = await draft.seal();
    appendToLedger(store.paths, pieces);
    // The command has succeeded. An error from here on would invite a duplicate, and the next command redoes the rest.
    await publish(store, database, writer, head, before.n === 0).catch(() => {});
    return result;
  });
}
