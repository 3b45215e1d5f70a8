import type { Change, Event, Fields } from "../engine/state.ts";
import { type Dependency, satisfies, TASKS } from "../engine/task.ts";
import type { IndexDatabase } from "./index-database.ts";
import { followSearch } from "./search.ts";

interface Row {
  seq: number;
  waiting: number | null;
  json: string;
}

/** The records of one kind that share a role and a status. */
export interface Group {
  kind: string;
  role: string;
  status?: string;
}

function text(value: unknown): string | null {
  return typeof value === "string" ? value.toWellFormed() : null;
}

/** A task's dependencies. A record that was edited may hold anything there. */
function dependenciesOf(task: Fields | undefined): Dependency[] {
  if (!Array.isArray(task?.deps)) return [];
  return task.deps.filter((dep) => typeof dep?.task === "string" && typeof dep.until === "string");
}

/** Applies ledger records to the index, and keeps what is derived from them: counts, id numbers and readiness. */
export class IndexWriter {
  /** The groups of the records that have changed. */
  readonly touched = new Map<string, Group>();
  readonly #database: IndexDatabase;
  // Held back until `flush`, because a bulk write would update the same few rows for every record.
  readonly #counts = new Map<string, { group: string[]; delta: number }>();
  readonly #numbers = new Map<string, number>();

  constructor(database: IndexDatabase) {
    this.#database = database;
  }

  apply(event: Event, changes: readonly Change[], n = event.n): void {
    const { ts, action, actor, role, target, detail, rev } = event;
    const words = [ts, action, actor, role, target, detail, rev].map((word) => text(word) ?? "");
    this.#database.run("INSERT INTO events VALUES(?, ?, ?, ?, ?, ?, ?, ?)", n, ...words);
    for (const change of changes) this.#change(change);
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

  /** Writes out what was held back. Call it before reading counts and before committing. */
  flush(): void {
    for (const { group, delta } of this.#counts.values()) {
      const sql = "INSERT INTO counts VALUES(?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET n = n + excluded.n";
      if (delta !== 0) this.#database.run(sql, ...group, delta);
    }
    for (const [key, last] of this.#numbers) this.#database.run("REPLACE INTO numbers VALUES(?, ?)", key, last);
    this.#counts.clear();
    this.#numbers.clear();
  }

  #change(change: Change): void {
    const { kind, id } = change;
    const row = this.#database.row<Row>("SELECT seq, waiting, json FROM records WHERE kind = ? AND id = ?", kind, id);
    if (!row && change.op !== "put") return;
    const before = row && this.#database.parse<Fields>(row.json);
    const after = change.op === "delete"
      ? undefined
      : change.op === "put"
      ? change.value
      : { ...before, ...change.value };
    const waiting = kind === TASKS.name ? this.#followTask(id, before, after, row?.waiting ?? 0) : null;
    followSearch(this.#database, kind, id, after);
    if (before) this.#count(kind, id, before, -1);
    if (!after) return this.#database.run("DELETE FROM records WHERE seq = ?", row!.seq);
    this.#count(kind, id, after, 1);
    const [, prefix, number] = (!row && /^(.+)-(\d{1,15})$/.exec(id)) || [];
    if (prefix) this.#numbers.set(`${kind} ${prefix}`, Math.max(this.lastNumber(kind, prefix), Number(number)));
    this.#database.run(
      "REPLACE INTO records VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      row?.seq ?? null,
      kind,
      id,
      text(after.role) ?? "",
      text(after.status) ?? "",
      text(after.key),
      text(after.task),
      text(after.agent ?? after.claimedBy),
      text(after.title)?.toLowerCase() ?? null,
      text(after.priority) ?? "",
      waiting,
      JSON.stringify(after),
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

  /** Tells a task's dependants of its new status, and returns how many of its own dependencies are unmet. */
  #followTask(ref: string, before: Fields | undefined, after: Fields | undefined, waiting: number): number {
    const database = this.#database;
    for (const until of ["done", "review", "started"] as const) {
      const delta = Number(satisfies(until, text(before?.status))) - Number(satisfies(until, text(after?.status)));
      if (delta === 0) continue;
      const dependants = "SELECT task FROM edges WHERE target = ? AND until = ?";
      const sql = `UPDATE records SET waiting = waiting + ? WHERE kind = 'task' AND id IN (${dependants})`;
      database.run(sql, delta, ref, until);
    }
    if (before?.deps === after?.deps) return waiting;
    for (const dep of dependenciesOf(before)) {
      database.run("DELETE FROM edges WHERE target = ? AND task = ?", dep.task, ref);
    }
    return dependenciesOf(after).filter((dep) => {
      database.run("REPLACE INTO edges VALUES(?, ?, ?)", dep.task, ref, dep.until);
      const sql = "SELECT status FROM records WHERE kind = 'task' AND id = ?";
      return !satisfies(dep.until, database.row<{ status: string }>(sql, dep.task)?.status ?? null);
    }).length;
  }
}
