import type { Actor } from "./actor.ts";
import type { MemoryHits, MemorySearch } from "./memory.ts";

/** A type of record. Stored values leave out what equals `defaults`, so a default is part of the file format. */
export interface Kind<T> {
  readonly name: string;
  readonly defaults: Partial<T>;
}

/**
 * Declares a type of record. Values are JSON with no floats, and use `null` for "none".
 * The fields `role`, `status`, `key`, `task` and `agent` are indexed; their only possible default is `null`.
 */
export function kind<T>(name: string, defaults: Partial<T> = {}): Kind<T> {
  return { name, defaults };
}

export type Fields = Record<string, unknown>;

/** One effect of a ledger record. A patch replaces top-level fields. */
export type Change =
  | { op: "put" | "patch"; kind: string; id: string; value: Fields }
  | { op: "delete"; kind: string; id: string };

/** The change that creates or replaces a record. */
export function put<T extends object>(kind: Kind<T>, id: string, record: T): Change {
  const value: Fields = {};
  for (const field in record) {
    const given = record[field];
    const usual = kind.defaults[field];
    const isEmptyList = Array.isArray(given) && Array.isArray(usual) && given.length + usual.length === 0;
    if (given !== usual && !isEmptyList) value[field] = given;
  }
  return { op: "put", kind: kind.name, id, value };
}

/** The change that sets some fields of a record. Fields that are `undefined` stay as they are. */
export function patch<T extends object>(kind: Kind<T>, id: string, fields: Partial<T>): Change {
  return { op: "patch", kind: kind.name, id, value: defined(fields) as Fields };
}

/** The change that deletes a record. */
export function remove<T>(kind: Kind<T>, id: string): Change {
  return { op: "delete", kind: kind.name, id };
}

/** The fields that are not `undefined`, so that spreading them overwrites nothing by accident. */
export function defined<T extends object>(fields: T): { [K in keyof T]: Exclude<T[K], undefined> } {
  const result: Fields = {};
  for (const field in fields) if (fields[field] !== undefined) result[field] = fields[field];
  return result as { [K in keyof T]: Exclude<T[K], undefined> };
}

/** Selects records by their indexed fields. */
export interface Filter {
  role?: string;
  status?: string | readonly string[];
  key?: string;
  task?: string;
  /** The record's `agent`, or a task's `claimedBy`. */
  agent?: string;
  /** The whole title, ignoring case. */
  title?: string;
  /** Part of the title, ignoring case. This one scans. */
  titleContains?: string;
  /** Tasks that are `todo` with every dependency satisfied. */
  ready?: boolean;
  /** By default, oldest first. `priority` puts P0 first, then the oldest. */
  order?: "oldest" | "newest" | "priority";
  /** Absent or 0 means all. */
  limit?: number;
}

/** What a ledger record says happened, without its changes. */
export interface Event {
  n: number;
  ts: string;
  action: string;
  actor: string;
  role: string;
  target: string;
  detail: string;
  rev: string;
}

export interface EventFilter {
  /** Only records later than this one. */
  after?: number;
  target?: string;
  targetContains?: string;
  actionPrefix?: string;
  actor?: string;
  /** The last so many matches, still oldest first. Absent or 0 means all. */
  limit?: number;
}

/** A consistent view of one team. It is valid only inside the callback that received it. */
export interface State {
  /** The time of this transaction, in ISO 8601 and UTC. */
  readonly now: string;
  /** The last ledger record before this transaction. */
  readonly head: { n: number; hash: string };
  get<T>(kind: Kind<T>, id: string): T | undefined;
  list<T>(kind: Kind<T>, filter?: Filter): T[];
  /** Like `list`, but gives only these fields, which costs less; least of all for the `SUMMARY_FIELDS` of tasks. */
  pick<T, K extends keyof T & string>(kind: Kind<T>, fields: readonly K[], filter?: Filter): Pick<T, K>[];
  /** Takes constant time when the filter has at most `role` and `status`. */
  count<T>(kind: Kind<T>, filter?: Filter): number;
  /** The next `PREFIX-0001` id. Numbers are never reused. */
  nextId<T>(kind: Kind<T>, prefix: string): string;
  /** The refs of the tasks that depend directly on this one. */
  dependants(ref: string): string[];
  /** Finds memory entries, best first. */
  search(query: MemorySearch): MemoryHits;
  events(filter?: EventFilter): Event[];
}

/** What a rule says about a step that it records. `role` defaults to the actor's. */
export interface Entry {
  action: string;
  target: string;
  detail?: string;
  role?: string;
  rev?: string;
}

/** A write in progress. Later reads see what was recorded; if the rule throws, nothing is kept. */
export interface Draft extends State {
  readonly actor: Actor;
  record(entry: Entry, ...changes: Change[]): void;
}

/** An id such as `T-0001`, from a number that may be typed with any count of leading zeros. */
export function numberedId(prefix: string, digits: string | number): string {
  return `${prefix}-${String(Number(digits)).padStart(4, "0")}`;
}

/** Whether a JSON value is an object. */
export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
