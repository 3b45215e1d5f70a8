import type { Identity } from "../engine/actor.ts";
import type { Draft, State } from "../engine/state.ts";
import { exists } from "../platform/files.ts";
import { catchUp } from "./catch-up.ts";
import { IN_MEMORY, IndexDatabase, IndexError } from "./index-database.ts";
import { IndexDraft } from "./index-draft.ts";
import { IndexState } from "./index-state.ts";
import { IndexWriter } from "./index-writer.ts";
import type { TeamPaths } from "./layout.ts";
import { appendToLedger, type Position, statLedger, writeHead } from "./ledger-file.ts";

/** Which index a transaction tries: the one on disk, one rebuilt there, or one in memory for a full or read-only disk. */
type Source = "stored" | "rebuilt" | "memory";

function openIndex(paths: TeamPaths, source: Source): IndexDatabase {
  if (source === "stored") {
    if (!exists(paths.index)) throw new IndexError("there is no index");
    return new IndexDatabase(paths.index);
  }
  if (source === "rebuilt") {
    bestEffort(() => Deno.mkdirSync(paths.runtime, { recursive: true }));
    IndexDatabase.delete(paths.index);
  }
  const database = new IndexDatabase(source === "memory" ? IN_MEMORY : paths.index);
  try {
    database.create();
    return database;
  } catch (error) {
    database[Symbol.dispose]();
    throw error;
  }
}

/** For what the next command can redo from the ledger. An error after the commit point would invite a duplicate. */
function bestEffort(step: () => void): void {
  try {
    step();
  } catch {
    // The ledger is the truth, and the step is made up for by the next catch-up.
  }
}

async function withIndex<T>(
  paths: TeamPaths,
  options: { rebuild: boolean; writes: boolean },
  action: (database: IndexDatabase, end: Position) => T | Promise<T>,
): Promise<T> {
  const attempt = async (source: Source): Promise<T> => {
    using database = openIndex(paths, source);
    const { end, replayed } = await catchUp(database, paths, options.writes || source !== "memory");
    if (replayed && end.n > 0) bestEffort(() => writeHead(paths, end));
    return await action(database, end);
  };
  for (const source of options.rebuild ? ["rebuilt"] as const : ["stored", "rebuilt"] as const) {
    try {
      return await attempt(source);
    } catch (error) {
      if (!(error instanceof IndexError)) throw error;
    }
  }
  return attempt("memory");
}

/** Answers a question from the index, or with `rebuild`, from a full replay. The caller holds the team's lock. */
export function readTransaction<T>(
  paths: TeamPaths,
  now: string,
  rebuild: boolean,
  query: (state: State) => T,
): Promise<T> {
  return withIndex(
    paths,
    { rebuild, writes: false },
    (database, { n, hash }) => query(new IndexState(database, new IndexWriter(database), { n, hash }, now)),
  );
}

/** Runs a rule and commits what it records, all or nothing. The caller holds the team's lock. */
export function writeTransaction<T>(
  paths: TeamPaths,
  now: string,
  who: Identity,
  rule: (draft: Draft) => T,
): Promise<T> {
  return withIndex(paths, { rebuild: false, writes: true }, async (database, { n, hash }) => {
    database.exec("BEGIN");
    const writer = new IndexWriter(database);
    const draft = new IndexDraft(database, writer, { n, hash }, now, who);
    const result = rule(draft);
    if (draft.isEmpty) return result;
    const { pieces, head } = await draft.seal();
    appendToLedger(paths, pieces);
    bestEffort(() => writeHead(paths, head));
    bestEffort(() => {
      const stat = statLedger(paths);
      writer.flush();
      database.setMeta({ ...head, ...stat, offset: stat.size });
      database.exec("COMMIT");
    });
    return result;
  });
}
