import { DatabaseSync, type StatementSync } from "node:sqlite";
import { unlessMissing } from "../platform/files.ts";
import type { Position } from "./ledger-file.ts";

/** Raise it whenever the schema or what is derived changes: an index of another version is rebuilt. */
const VERSION = 1;

const SCHEMA = `
CREATE TABLE meta(version, offset, n, hash, inode, stamp);
CREATE TABLE records(seq INTEGER PRIMARY KEY, kind, id, role, status, key, task, agent, title, priority, waiting, json);
CREATE UNIQUE INDEX by_id ON records(kind, id);
CREATE INDEX by_status ON records(kind, status, role, priority);
CREATE INDEX by_key ON records(kind, key) WHERE key IS NOT NULL;
CREATE INDEX by_task ON records(kind, task) WHERE task IS NOT NULL;
CREATE INDEX by_agent ON records(kind, agent, status) WHERE agent IS NOT NULL;
CREATE INDEX by_title ON records(kind, title) WHERE title IS NOT NULL;
CREATE INDEX by_ready ON records(role, priority) WHERE status = 'todo' AND waiting = 0;
CREATE TABLE edges(target, task, until, PRIMARY KEY(target, task)) WITHOUT ROWID;
CREATE TABLE counts(kind, role, status, n, PRIMARY KEY(kind, role, status)) WITHOUT ROWID;
CREATE TABLE numbers(prefix PRIMARY KEY, n) WITHOUT ROWID;
CREATE TABLE events(n INTEGER PRIMARY KEY, ts, action, actor, role, target, detail, rev);
CREATE INDEX by_target ON events(target);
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

function guarded<T>(operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    throw new IndexError(`the index failed: ${(cause as Error).message}`, { cause });
  }
}

export const IN_MEMORY = ":memory:";

/** One connection, open only while the team's lock is held. */
export class IndexDatabase implements Disposable {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string) {
    this.#database = guarded(() => new DatabaseSync(path));
  }

  /** Removes an index, with its journal. */
  static delete(path: string): void {
    for (const file of [path, `${path}-journal`]) guarded(() => unlessMissing(() => Deno.removeSync(file)));
  }

  create(): void {
    this.exec(`BEGIN; ${SCHEMA} COMMIT;`);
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
    guarded(() => this.#database.exec(sql));
  }

  run(sql: string, ...values: Value[]): void {
    guarded(() => this.#prepare(sql).run(...values));
  }

  row<T>(sql: string, ...values: Value[]): T | undefined {
    return guarded(() => this.#prepare(sql).get(...values)) as T | undefined;
  }

  rows<T>(sql: string, ...values: Value[]): T[] {
    return guarded(() => this.#prepare(sql).all(...values)) as T[];
  }

  /** Parses a stored record. */
  parse<T>(json: string): T {
    return guarded(() => JSON.parse(json));
  }

  /** Closes the connection, which rolls back what was not committed. */
  [Symbol.dispose](): void {
    this.#database.close();
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#database.prepare(sql));
    return statement;
  }
}
