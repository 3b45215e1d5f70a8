import type { MemoryHits, MemorySearch } from "../engine/memory.ts";
import type { Event, EventFilter, Fields, Filter, Kind, State } from "../engine/state.ts";
import type { IndexDatabase, Value } from "./index-database.ts";
import type { IndexWriter } from "./index-writer.ts";
import type { Head } from "./ledger-file.ts";
import { searchMemory } from "./search.ts";

const ORDERS = { oldest: "seq", newest: "seq DESC", priority: "priority, seq" } as const;

/** The conditions whose value is given, as SQL and its parameters. */
function conditions(candidates: [sql: string, value: Value | undefined][]): [sql: string, values: Value[]] {
  const given = candidates.filter(([, value]) => value !== undefined);
  return [given.map(([sql]) => sql).join(" AND ") || "1", given.map(([, value]) => value!)];
}

/** The index to use. Statistics are never gathered, so SQLite is told rather than left to guess. */
function indexFor(filter: Filter): string {
  if (filter.ready) return "by_ready";
  return `by_${(["key", "task", "agent", "title"] as const).find((field) => filter[field] !== undefined) ?? "status"}`;
}

function selection(kind: string, filter: Filter): [sql: string, values: Value[]] {
  const { status } = filter;
  const [where, values] = conditions([
    ["kind = ?", kind],
    ["role = ?", filter.role],
    ["status = ?", typeof status === "string" ? status : undefined],
    ["status IN (SELECT value FROM json_each(?))", typeof status === "object" ? JSON.stringify(status) : undefined],
    ["key = ?", filter.key],
    ["task = ?", filter.task],
    ["agent = ?", filter.agent],
    ["title = ?", filter.title?.toLowerCase()],
    ["instr(title, ?)", filter.titleContains?.toLowerCase()],
  ]);
  const ready = filter.ready ? " AND status = 'todo' AND waiting = 0" : "";
  return [`records INDEXED BY ${indexFor(filter)} WHERE ${where}${ready}`, values];
}

function usesOnlyRoleAndStatus({ key, task, agent, title, titleContains }: Filter): boolean {
  return (key ?? task ?? agent ?? title ?? titleContains) === undefined;
}

/** Answers the engine's questions from the index. */
export class IndexState implements State {
  constructor(
    protected readonly database: IndexDatabase,
    protected readonly writer: IndexWriter,
    readonly head: Head,
    readonly now: string,
  ) {}

  get<T>(kind: Kind<T>, id: string): T | undefined {
    const row = this.database.row<{ json: string }>(
      "SELECT json FROM records WHERE kind = ? AND id = ?",
      kind.name,
      id,
    );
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
    if (usesOnlyRoleAndStatus(filter) && !filter.ready) {
      return this.#groups(kind.name, filter).reduce((sum, group) => sum + group.n, 0);
    }
    const [from, values] = selection(kind.name, filter);
    const sql = `SELECT count(*) AS n FROM (SELECT 1 FROM ${from} LIMIT ${Math.trunc(filter.limit || -1)})`;
    return this.database.row<{ n: number }>(sql, ...values)!.n;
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
    const [where, values] = conditions([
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
    const order = `ORDER BY ${ORDERS[filter.order ?? "oldest"]} LIMIT ${Math.trunc(filter.limit || -1)}`;
    const parts = this.#split(kind, filter).map((part) => selection(kind, part));
    if (parts.length === 0) return [];
    const union = parts.map(([from]) => `SELECT * FROM (SELECT seq, priority, json FROM ${from} ${order})`);
    const source = parts.length === 1 ? parts[0][0] : `(${union.join(" UNION ALL ")})`;
    const sql = `SELECT ${expression} AS value FROM ${source} ${order}`;
    return this.database.rows<{ value: string }>(sql, ...parts.flatMap(([, values]) => values))
      .map((row) => this.database.parse<T>(row.value));
  }

  #groups(kind: string, { role, status }: Filter): { role: string; status: string; n: number }[] {
    this.writer.flush();
    const statuses = typeof status === "string" ? [status] : status;
    const sql = "SELECT role, status, n FROM counts WHERE kind = ? AND n > 0";
    return this.database.rows<{ role: string; status: string; n: number }>(sql, kind)
      .filter((group) => (role ?? group.role) === group.role && (statuses?.includes(group.status) ?? true));
  }

  /** Splits "the best few of several queues" into one query per role and status, so that none has to sort. */
  #split(kind: string, filter: Filter): Filter[] {
    const isOneQueue = filter.role !== undefined && (filter.ready || typeof filter.status === "string");
    if (!filter.limit || filter.order !== "priority" || isOneQueue || !usesOnlyRoleAndStatus(filter)) return [filter];
    const groups = this.#groups(kind, filter.ready ? { ...filter, status: "todo" } : filter);
    if (groups.length > 200) return [filter];
    return groups.map(({ role, status }) => ({ ...filter, role, status: filter.ready ? undefined : status }));
  }
}
