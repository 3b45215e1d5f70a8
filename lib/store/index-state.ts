import type { MemoryHits, MemorySearch } from "../engine/memory.ts";
import type { Event, EventFilter, Fields, Filter, Kind, State } from "../engine/state.ts";
import type { IndexDatabase } from "./index-database.ts";
import { conditions, countQuery, listQuery } from "./index-query.ts";
import type { IndexWriter } from "./index-writer.ts";
import type { Head } from "./ledger-file.ts";
import { searchMemory } from "./search.ts";

/** Answers the engine's questions from the index. */
export class IndexState implements State {
  constructor(
    protected readonly database: IndexDatabase,
    protected readonly writer: IndexWriter,
    readonly head: Head,
    readonly now: string,
  ) {}

  get<T>(kind: Kind<T>, id: string): T | undefined {
    const row = this.writer.row(kind.name, id);
    return row && { ...kind.defaults, ...this.database.parse<T>(row.json) };
  }

  list<T>(kind: Kind<T>, filter: Filter = {}): T[] {
    return this.#select<T>(kind.name, "json", filter).map((stored) => ({ ...kind.defaults, ...stored }));
  }

  pick<T, K extends keyof T & string>(kind: Kind<T>, fields: readonly K[], filter: Filter = {}): Pick<T, K>[] {
    // SQLite gives null for a field that was left out, so the whole record is needed where null is not the default.
    const isExtractable = fields.length > 1 && fields.every((field) => (kind.defaults[field] ?? null) === null);
    const extract = `json_extract(json, ${fields.map((field) => `'$.${field}'`).join(", ")})`;
    const rows = isExtractable
      ? this.#select<unknown[]>(kind.name, extract, filter)
      : this.list(kind, filter).map((record) => fields.map((field) => record[field]));
    return rows.map((values) => {
      const picked: Fields = {};
      for (let index = 0; index < fields.length; index++) picked[fields[index]] = values[index];
      return picked as Pick<T, K>;
    });
  }

  count<T>(kind: Kind<T>, filter: Filter = {}): number {
    this.writer.flush();
    return this.database.row<{ n: number }>(...countQuery(kind.name, filter))!.n;
  }

  nextId<T>(kind: Kind<T>, prefix: string): string {
    return `${prefix}-${String(this.writer.lastNumber(kind.name, prefix) + 1).padStart(4, "0")}`;
  }

  dependants(ref: string): string[] {
    return this.database.rows<{ task: string }>("SELECT task FROM edges WHERE target = ?", ref).map((row) => row.task);
  }

  search(query: MemorySearch): MemoryHits {
    return searchMemory(this.database, query);
  }

  events(filter: EventFilter = {}): Event[] {
    this.writer.flush();
    const [where, ...values] = conditions([
      ["n > ?", filter.after],
      ["target = ?", filter.target],
      ["instr(lower(target), lower(?))", filter.targetContains],
      ["instr(action, ?) = 1", filter.actionPrefix],
      ["actor = ? COLLATE NOCASE", filter.actor],
    ]);
    const sql = `SELECT * FROM events WHERE ${where} ORDER BY n DESC LIMIT ?`;
    return this.database.rows<Event>(sql, ...values, filter.limit || -1).map((row) => ({ ...row })).reverse();
  }

  /** The JSON that an SQL expression gives for each match. */
  #select<T>(kind: string, expression: string, filter: Filter): T[] {
    if (filter.limit) this.writer.flush();
    return this.database.rows<{ value: string }>(...listQuery(kind, expression, filter))
      .map((row) => this.database.parse<T>(row.value));
  }
}
