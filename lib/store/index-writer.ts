import type { Change, Event, Fields } from "../engine/state.ts";
import { SUMMARY_FIELDS, TASKS } from "../engine/task.ts";
import type { IndexDatabase, Value } from "./index-database.ts";
import { Readiness } from "./index-readiness.ts";
import { followSearch } from "./search.ts";

interface Row {
  seq: number;
  json: string;
  /** The record, once someone has read it. */
  read?: { kind: object; record: unknown };
}

const COLUMNS = "role, status, key, task, agent, title, priority, summary, json, waiting";
// With OR FAIL, SQLite keeps no journal of its own for each statement. Any failure discards the whole index anyway.
const INSERT_RECORD = `INSERT OR FAIL INTO records(${COLUMNS}, kind, id) VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const UPDATE_RECORD =
  `UPDATE OR FAIL records SET shown = NULL, (${COLUMNS}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE seq = ?`;
const EVENT_COLUMNS = 8;
const EVENT_BATCH = 50;
const INSERT_EVENT = "INSERT OR FAIL INTO events VALUES(?, ?, ?, ?, ?, ?, ?, ?)";
const INSERT_EVENT_BATCH = INSERT_EVENT + ", (?, ?, ?, ?, ?, ?, ?, ?)".repeat(EVENT_BATCH - 1);
const ROWS_KEPT = 256;

/** The records of one kind that share a role and a status. */
export interface Group {
  kind: string;
  role: string;
  status?: string;
}

function text(value: unknown): string | null {
  return typeof value === "string" ? value.toWellFormed() : null;
}

/** What lists show of a task, stored ready-made: picking it out of 10,000 records takes twice as long. */
function summaryOf(task: Fields): string {
  const summary: Fields = {};
  for (const field of SUMMARY_FIELDS) summary[field] = task[field] ?? null;
  return JSON.stringify(summary);
}

/** Applies ledger records to the index, and keeps what is derived from them: counts, id numbers and readiness. */
export class IndexWriter {
  /** The groups of the records that have changed. */
  readonly touched = new Map<string, Group>();
  readonly #database: IndexDatabase;
  // Held back until `flush`, because a bulk write would update the same few rows for every record.
  readonly #counts = new Map<string, { group: string[]; delta: number }>();
  readonly #numbers = new Map<string, number>();
  readonly #readiness: Readiness;

  #events: Value[] = [];
  /** Recently read rows, by kind and id: each step of a bulk write asks for the same team, role and actor. */
  readonly #rows = new Map<string, Map<string, Row | null>>();

  constructor(database: IndexDatabase) {
    this.#database = database;
    this.#readiness = new Readiness(database);
  }

  apply(event: Event, changes: readonly Change[], n = event.n): void {
    const { ts, action, actor, role, target, detail, rev } = event;
    this.#events.push(n);
    for (const word of [ts, action, actor, role, target, detail, rev]) this.#events.push(text(word) ?? "");
    if (this.#events.length === EVENT_BATCH * EVENT_COLUMNS) this.#writeEvents(INSERT_EVENT_BATCH, this.#events.length);
    for (const change of changes) this.#change(change);
  }

  /** The stored row of a record, if there is one. */
  row(kind: string, id: string): Row | undefined {
    let rows = this.#rows.get(kind);
    if (!rows || rows.size >= ROWS_KEPT) this.#rows.set(kind, rows = new Map());
    if (!rows.has(id)) {
      rows.set(
        id,
        this.#database.row<Row>("SELECT seq, json FROM records WHERE kind = ? AND id = ?", kind, id) ?? null,
      );
    }
    return rows.get(id) ?? undefined;
  }

  /** The highest number that an id with this prefix ever had. */
  lastNumber(kind: string, prefix: string): number {
    const key = `${kind} ${prefix}`;
    let last = this.#numbers.get(key);
    if (last === undefined) {
      last = this.#database.row<{ n: number }>("SELECT n FROM numbers WHERE prefix = ?", key)?.n ?? 0;
      this.#numbers.set(key, last);
    }
    return last;
  }

  /** Writes out what was held back. Call it before reading counts or events, and before committing. */
  flush(): void {
    this.#writeEvents(INSERT_EVENT, EVENT_COLUMNS);
    for (const { group, delta } of this.#counts.values()) {
      const sql = "INSERT INTO counts VALUES(?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET n = n + excluded.n";
      if (delta !== 0) this.#database.run(sql, ...group, delta);
    }
    for (const [key, last] of this.#numbers) this.#database.run("REPLACE INTO numbers VALUES(?, ?)", key, last);
    this.#readiness.flush();
    this.#counts.clear();
    this.#numbers.clear();
  }

  #writeEvents(sql: string, width: number): void {
    for (let at = 0; at < this.#events.length; at += width) {
      this.#database.run(sql, ...this.#events.slice(at, at + width));
    }
    this.#events = [];
  }

  /** Notes the number in a new record's id, and tells whether it is higher than any before it. */
  #takesNewNumber(kind: string, id: string): boolean {
    const [, prefix, number] = /^(.+)-(\d{1,15})$/.exec(id) ?? [];
    if (!prefix || Number(number) <= this.lastNumber(kind, prefix)) return false;
    this.#numbers.set(`${kind} ${prefix}`, Number(number));
    return true;
  }

  #change(change: Change): void {
    const { kind, id, op } = change;
    const row = op === "put" && this.#takesNewNumber(kind, id) ? undefined : this.row(kind, id);
    if (!row && op !== "put") return;
    this.#rows.get(kind)?.delete(id);
    const before = row && this.#database.parse<Fields>(row.json);
    const after = op === "delete" ? undefined : op === "put" ? change.value : { ...before, ...change.value };
    const waiting = kind === TASKS.name ? this.#readiness.follow(id, before, after) : null;
    followSearch(this.#database, kind, id, after);
    // A task's view shows its repro too.
    if (kind === "repro") this.#database.run("UPDATE records SET shown = NULL WHERE kind = 'task' AND id = ?", id);
    if (before) this.#count(kind, id, before, -1);
    if (!after) return this.#database.run("DELETE FROM records WHERE seq = ?", row!.seq);
    this.#count(kind, id, after, 1);
    this.#database.run(
      row ? UPDATE_RECORD : INSERT_RECORD,
      text(after.role) ?? "",
      text(after.status) ?? "",
      text(after.key),
      text(after.task),
      text(after.agent ?? after.claimedBy),
      text(after.title)?.toLowerCase() ?? null,
      text(after.priority) ?? "",
      kind === TASKS.name ? summaryOf(after) : null,
      JSON.stringify(after),
      waiting,
      ...row ? [row.seq] : [kind, id],
    );
  }

  #count(kind: string, id: string, record: Fields, delta: number): void {
    const group = [kind, text(record.role) ?? "", text(record.status) ?? "", text(record.priority) ?? ""];
    const key = group.join("\n");
    const count = this.#counts.get(key);
    if (count) count.delta += delta;
    else this.#counts.set(key, { group, delta });
    // A role's own record, and one that is filed under a task's ref, name the role in their id.
    const role = kind === "role" || kind === "repro" ? id.split(":")[0] : group[1];
    if (!count || role !== group[1]) this.touched.set(`${key}\n${role}`, { kind, role, status: group[2] });
  }
}
