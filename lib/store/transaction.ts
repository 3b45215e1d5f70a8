import type { Identity } from "../engine/actor.ts";
import type { Draft, State } from "../engine/state.ts";
import { unlessDiskFails } from "../platform/files.ts";
import { adoptWorkspace } from "./adopt.ts";
import { mendTailFor, type Purpose, refuseUnusable, replayUnseen } from "./catch-up.ts";
import { IndexDatabase, IndexError } from "./index-database.ts";
import { IndexDraft } from "./index-draft.ts";
import { IndexState } from "./index-state.ts";
import { type Group, IndexWriter } from "./index-writer.ts";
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
  touched: Iterable<Group>,
  head: Head,
  isNew: boolean,
): Promise<void> {
  const { paths } = store;
  unlessDiskFails(() => writeHead(paths, head));
  // A new link changes the ledger's stamp, so it comes before the stamp is taken.
  if (isNew) unlessDiskFails(() => keepLedger(paths));
  await refreshViews(store, stateAt(store, database, head), touched);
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
  if (isMended && scan.end.n > 0) await publish(store, database, writer.touched.values(), scan.end, meta.offset === 0);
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

/** One command's change to the team. */
export interface Write {
  who: Identity;
  rule(draft: Draft): unknown;
}

/**
 * Runs each rule in turn, all or nothing, and commits what they record with one sync.
 * A rule that throws fails alone. The caller holds the team's lock.
 */
export function writeTransaction(store: Store, writes: readonly Write[]): Promise<PromiseSettledResult<unknown>[]> {
  return withIndex(store, { strict: false, writes: true }, async (database, before) => {
    const outcomes: PromiseSettledResult<unknown>[] = [];
    const pieces: Uint8Array[][] = [];
    const touched: Group[][] = [];
    let head = before;
    for (const write of writes) {
      // A savepoint costs a second journal, and with nothing to keep the whole transaction can be rolled back.
      const isFirst = head === before;
      if (isFirst) database.begin();
      else database.exec("SAVEPOINT rule");
      const writer = new IndexWriter(database);
      let draft: IndexDraft | undefined;
      try {
        draft = new IndexDraft(database, writer, head, store.host.now().toISOString(), write.who);
        outcomes.push({ status: "fulfilled", value: write.rule(draft) });
      } catch (reason) {
        if (reason instanceof IndexError) throw reason;
        outcomes.push({ status: "rejected", reason });
        draft = undefined;
      }
      if (!draft || draft.isEmpty) {
        database.exec(isFirst ? "ROLLBACK" : "ROLLBACK TO rule; RELEASE rule");
        continue;
      }
      writer.flush();
      if (!isFirst) database.exec("RELEASE rule");
      const sealed = await draft.seal();
      head = sealed.head;
      pieces.push(sealed.pieces);
      touched.push([...writer.touched.values()]);
    }
    if (head === before) return outcomes;
    appendToLedger(store.paths, pieces.flat());
    // The commands have succeeded. An error from here on would invite a duplicate, and the next command redoes the rest.
    await publish(store, database, touched.flat(), head, before.n === 0).catch(() => {});
    return outcomes;
  });
}
