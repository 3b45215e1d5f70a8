import type { Identity } from "../engine/actor.ts";
import type { Draft, State } from "../engine/state.ts";
import type { Purpose } from "./catch-up.ts";
import { IndexDatabase, IndexError } from "./index-database.ts";
import { IndexDraft } from "./index-draft.ts";
import { type Group, IndexWriter } from "./index-writer.ts";
import { appendToLedger, type Head, statLedger } from "./ledger-file.ts";
import { publish, stateAt } from "./publish.ts";
import type { Store } from "./store.ts";

/** Tries the index on disk, then one rebuilt there, then one in memory for a full or read-only disk. */
async function withIndex<T>(
  store: Store,
  purpose: Purpose,
  action: (database: IndexDatabase, head: Head) => T | Promise<T>,
): Promise<T> {
  const { index } = store.paths;
  const attempt = async (open: () => IndexDatabase): Promise<T> => {
    using database = open();
    const meta = database.meta();
    const isCurrent = meta.offset > 0 && meta.stamp === statLedger(store.paths).stamp;
    const { n, hash } = isCurrent
      ? meta
      : await (await import("./catch-up.ts")).catchUp(store, database, meta, purpose);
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
  await (await import("./adopt.ts")).adoptWorkspace(store);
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
    const appended = appendToLedger(store.paths, pieces.flat());
    const growth = { touched: touched.flat(), head, isNew: before.n === 0, appended };
    // Only the append can fail the commands. Any other error would invite a duplicate, and the next command redoes the rest.
    await Promise.allSettled([appended, publish(store, database, growth)]);
    await appended;
    return outcomes;
  });
}
