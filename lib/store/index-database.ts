import { DatabaseSync, type StatementSync } from "node:sqlite";
import { dirname } from "pathe";
import { messageOf } from "../engine/refusal.ts";
import { exists, unlessDiskFails, unlessMissing } from "../platform/files.ts";
import type { Position } from "./ledger-file.ts";
import { SEARCH_SCHEMA } from "./search.ts";

/** Raise it whenever the schema or what is derived changes, the text of views included: an index of another version is rebuilt. */
const VERSION = 7;

/** The indexes that only queries use. */
const QUERY_INDEXES = {
  by_status: "ON records(kind, status, role, priority)",
  by_key: "ON records(kind, key) WHERE key IS NOT NULL",
  by_task: "ON records(kind, task) WHERE task IS NOT NULL",
  by_agent: "ON records(kind, agent, status) WHERE agent IS NOT NULL",
  by_title: "ON records(kind, title) WHERE title IS NOT NULL",
  by_ready: "ON records(role, priority) WHERE status = 'todo' AND waiting = 0",
  by_target: "ON events(target)",
};

const CREATE_QUERY_INDEXES = Object.entries(QUERY_INDEXES).map(([name, on]) => `CREATE INDEX ${name} ${on};`).join("");

const SCHEMA = `
CREATE TABLE meta(version, offset, n, hash, inode, stamp);
CREATE TABLE records(seq INTEGER PRIMARY KEY, kind, id, role, status, key, task, agent, title, priority, waiting, summary, json, shown);
CREATE UNIQUE INDEX by_id ON records(kind, id);
CREATE TABLE edges(target, task, until, PRIMARY KEY(target, task)) WITHOUT ROWID;
CREATE TABLE counts(kind, role, status, priority, n, PRIMARY KEY(kind, role, status, priority)) WITHOUT ROWID;
CREATE TABLE waiting(role PRIMARY KEY, n) WITHOUT ROWID;
CREATE TABLE numbers(prefix PRIMARY KEY, n) WITHOUT ROWID;
CREATE TABLE events(n INTEGER PRIMARY KEY, ts, action, actor, role, target, detail, rev);
${CREATE_QUERY_INDEXES}
${SEARCH_SCHEMA}
INSERT INTO meta VALUES(${VERSION}, 0, 0, '', '', '');`;

export type Value = string | number | null;

/** How far the index has followed the ledger, and what the ledger's file looked like then. */
export interface IndexMeta extends Position {
  inode: string;
  stamp: string;
}

/** The index could not be used. Whatever the cause, the cure is to rebuild it. */
export class IndexError extends Error {
  override readonly name = "IndexError";
}

/** Runs an operation on the index's files, and reports its failure as the index's. */
export function guarded<T>(operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    throw new IndexError(`the index failed: ${messageOf(cause)}`, { cause });
  }
}

/** We leave the file with this time. Any other means that something else wrote to it, and SQLite may not notice. */
const OUR_MODIFIED_TIME = new Date(Date.UTC(2000, 0));

function isAsWeLeftIt(path: string): boolean {
  return unlessMissing(() => Deno.statSync(path))?.mtime?.getTime() === OUR_MODIFIED_TIME.getTime();
}

function removeFiles(path: string): void {
  for (const file of [path, `${path}-journal`]) unlessMissing(() => Deno.removeSync(file));
}

/** One connection, open only while the team's lock is held. */
export class IndexDatabase implements Disposable {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly #path: string | undefined;
  #failure: IndexError | undefined;

  private constructor(path: string | undefined) {
    this.#path = path;
    this.#database = guarded(() => new DatabaseSync(path ?? ":memory:"));
  }

  /** Opens the index that an earlier command left. A journal explains a changed file: its writer died. */
  static open(path: string): IndexDatabase {
    if (guarded(() => isAsWeLeftIt(path) || (exists(path) && exists(`${path}-journal`)))) {
      return new IndexDatabase(path);
    }
    throw new IndexError("the index is missing, or something else wrote to it");
  }

  /** Starts an empty index at this path, or in memory. */
  static create(path?: string): IndexDatabase {
    if (path) {
      guarded(() => Deno.mkdirSync(dirname(path), { recursive: true }));
      IndexDatabase.delete(path);
    }
    const database = new IndexDatabase(path);
    try {
      database.exec(`BEGIN; ${SCHEMA} COMMIT;`);
      return database;
    } catch (error) {
      database[Symbol.dispose]();
      throw error;
    }
  }

  /** Removes an index, with its journal. */
  static delete(path: string): void {
    guarded(() => removeFiles(path));
  }

  /** Starts a transaction. The larger cache is taken only as it is needed, which is in a bulk write. */
  begin(): void {
    this.exec("PRAGMA cache_size = -32000; BEGIN");
  }

  /** Fills an empty index. Sorting once at the end is quicker than keeping each index in order on the way. */
  async fill<T>(action: () => Promise<T>): Promise<T> {
    this.exec(Object.keys(QUERY_INDEXES).map((name) => `DROP INDEX ${name};`).join(""));
    const result = await action();
    this.exec(CREATE_QUERY_INDEXES);
    return result;
  }

  meta(): IndexMeta {
    const meta = this.row<IndexMeta & { version: number }>("SELECT * FROM meta");
    if (meta?.version !== VERSION) throw new IndexError("the index is of another version");
    return meta;
  }

  setMeta({ offset, n, hash, inode, stamp }: IndexMeta): void {
    this.run("UPDATE meta SET offset = ?, n = ?, hash = ?, inode = ?, stamp = ?", offset, n, hash, inode, stamp);
  }

  exec(sql: string): void {
    this.#guarded(() => this.#database.exec(sql));
  }

  run(sql: string, ...values: Value[]): void {
    this.#guarded(() => this.#prepare(sql).run(...values));
  }

  row<T>(sql: string, ...values: Value[]): T | undefined {
    return this.#guarded(() => this.#prepare(sql).get(...values)) as T | undefined;
  }

  rows<T>(sql: string, ...values: Value[]): T[] {
    return this.#guarded(() => this.#prepare(sql).all(...values)) as T[];
  }

  /** Parses a stored record. */
  parse<T>(json: string): T {
    return this.#guarded(() => JSON.parse(json));
  }

  /** Closes the connection, which rolls back what was not committed. */
  [Symbol.dispose](): void {
    this.#database.close();
    const path = this.#path;
    if (path === undefined) return;
    unlessDiskFails(() => {
      // One that failed is of no use, and may hold the last free space.
      if (this.#failure) removeFiles(path);
      else if (!isAsWeLeftIt(path)) Deno.utimeSync(path, OUR_MODIFIED_TIME, OUR_MODIFIED_TIME);
    });
  }

  /** SQLite may roll back by itself on an error, so nothing that follows one may be written or believed. */
  #guarded<T>(operation: () => T): T {
    if (this.#failure) throw this.#failure;
    try {
      return guarded(operation);
    } catch (error) {
      throw this.#failure = error as IndexError;
    }
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#database.prepare(sql));
    return statement;
  }
}
