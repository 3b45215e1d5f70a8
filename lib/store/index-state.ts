import type { MemoryHits, MemorySearch } from "../engine/memory.ts";
import { type Event, type EventFilter, type Filter, type Kind, numberedId, type State } from "../engine/state.ts";
import { SUMMARY_FIELDS, TASKS } from "../engine/task.ts";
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
    if (!row) return undefined;
    if (row.read?.kind !== kind) row.read = { kind, record: this.#record(kind, row.json) };
    return { ...row.read.record as T };
  }

  list<T>(kind: Kind<T>, filter: Filter = {}): T[] {
    if (filter.limit) this.writer.flush();
    return this.database.rows<{ json: string }>(...listQuery(kind.name, "json", filter))
      .map((row) => this.#record(kind, row.json));
  }

  pick<T, K extends keyof T & string>(kind: Kind<T>, fields: readonly K[], filter: Filter = {}): Pick<T, K>[] {
    const isSummary = kind.name === TASKS.name && fields.join() === SUMMARY_FIELDS.join();
    // A field that was left out has its default, which is not the same as a stored null.
    const members = fields.map((field) => `'${field}', json(coalesce(json -> '$.${field}', ?))`);
    const defaults = fields.map((field) => JSON.stringify(kind.defaults[field] ?? null));
    const [value, ...values] = isSummary ? ["summary"] : [`json_object(${members.join(", ")})`, ...defaults];
    this.writer.flush();
    // Reading most of the table through an index would jump about in it.
    const scans = !filter.limit &&
      this.count(kind, filter) * 4 > this.database.row<{ n: number }>("SELECT max(seq) AS n FROM records")!.n;
    const [rows, ...parameters] = listQuery(kind.name, `${value} AS value`, filter, scans);
    // One text crosses over from SQLite far quicker than many rows.
    const sql = `SELECT group_concat(value) AS text FROM (${rows})`;
    return this.database.parse(
      `[${this.database.row<{ text: string | null }>(sql, ...values, ...parameters)!.text ?? ""}]`,
    );
  }

  count<T>(kind: Kind<T>, filter: Filter = {}): number {
    this.writer.flush();
    return this.database.row<{ n: number }>(...countQuery(kind.name, filter))!.n;
  }

  nextId<T>(kind: Kind<T>, prefix: string): string {
    return numberedId(prefix, this.writer.lastNumber(kind.name, prefix) + 1);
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

  /** Each match as a view shows it. The text is kept until its record changes, so `show` is rarely called. */
  shown<T>(kind: Kind<T>, filter: Filter, show: (record: T) => string): string[] {
    this.writer.flush();
    // Rows go by number, because `node:sqlite` gives an id back only up to its first NUL.
    const rows = this.database.rows<{ seq: number; shown: string | null }>(
      ...listQuery(kind.name, "seq, shown", filter),
    );
    return rows.map(({ seq, shown }) => {
      if (shown !== null) return shown;
      const { json } = this.database.row<{ json: string }>("SELECT json FROM records WHERE seq = ?", seq)!;
      const text = show(this.#record(kind, json)).toWellFormed();
      this.database.run("UPDATE records SET shown = ? WHERE seq = ?", text, seq);
      return text;
    });
  }

  #record<T>(kind: Kind<T>, json: string): T {
    return { ...kind.defaults, ...this.database.parse<T>(json) };
  }
}
