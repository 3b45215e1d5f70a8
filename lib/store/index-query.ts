import type { Filter } from "../engine/state.ts";
import type { Value } from "./index-database.ts";

/** SQL and its parameters. */
export type Query = [sql: string, ...values: Value[]];

const ORDERS = { oldest: "seq", newest: "seq DESC", priority: "priority, seq" } as const;
const READY = "status = 'todo' AND waiting = 0";

/** The conditions whose value is given. */
export function conditions(candidates: [sql: string, value: Value | undefined][]): Query {
  const given = candidates.filter(([, value]) => value !== undefined);
  return [given.map(([sql]) => sql).join(" AND ") || "1", ...given.map(([, value]) => value!)];
}

function matching(kind: string, filter: Filter): Query {
  const { status } = filter;
  return conditions([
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
}

/** The index to use. Statistics are never gathered, so SQLite is told rather than left to guess. */
function indexFor(filter: Filter): string {
  if (filter.ready) return "by_ready";
  return `by_${(["key", "task", "agent", "title"] as const).find((field) => filter[field] !== undefined) ?? "status"}`;
}

function selection(kind: string, filter: Filter, scans = false): Query {
  const [where, ...values] = matching(kind, filter);
  const access = scans ? "NOT INDEXED" : `INDEXED BY ${indexFor(filter)}`;
  return [`records ${access} WHERE ${where}${filter.ready ? ` AND ${READY}` : ""}`, ...values];
}

/** Whether the filter selects whole rows of the `counts` table. */
function selectsGroups({ key, task, agent, title, titleContains }: Filter): boolean {
  return (key ?? task ?? agent ?? title ?? titleContains) === undefined;
}

function limitOf({ limit }: Filter): string {
  return `LIMIT ${Math.trunc(limit || -1)}`;
}

/** Counts the matches, as `n`. */
export function countQuery(kind: string, filter: Filter): Query {
  if (selectsGroups(filter) && !filter.ready) {
    const [where, ...values] = matching(kind, filter);
    return [`SELECT total(n) AS n FROM counts WHERE ${where}`, ...values];
  }
  if (selectsGroups(filter) && filter.status === undefined) {
    const [todo, ...values] = countQuery(kind, { role: filter.role, status: "todo" });
    const [where, ...roles] = conditions([["role = ?", filter.role]]);
    return [`SELECT (${todo}) - (SELECT total(n) FROM waiting WHERE ${where}) AS n`, ...values, ...roles];
  }
  const [from, ...values] = selection(kind, filter);
  return [`SELECT count(*) AS n FROM (SELECT 1 FROM ${from} ${limitOf(filter)})`, ...values];
}

/** The first few of each group, which its index holds in order, so that the cost does not grow with the groups. */
function firstOfEachGroup(kind: string, filter: Filter): Query {
  const [where, ...values] = matching(kind, filter);
  const members = `SELECT seq FROM records INDEXED BY ${indexFor(filter)}
    WHERE kind = g.kind AND role = g.role AND priority = g.priority AND ${filter.ready ? READY : "status = g.status"}
    ORDER BY ${filter.order === "newest" ? "seq DESC" : "seq"} ${limitOf(filter)}`;
  const groups = `SELECT * FROM counts WHERE ${where} AND n > 0${filter.ready ? " AND status = 'todo'" : ""}`;
  const candidates = `SELECT seq, g.priority FROM (${groups}) g CROSS JOIN records ON seq IN (${members})`;
  const chosen = `SELECT seq FROM (${candidates}) ORDER BY ${ORDERS[filter.order ?? "oldest"]} ${limitOf(filter)}`;
  return [`records WHERE seq IN (${chosen})`, ...values];
}

/** Gives these columns of each match, in order. With `scans`, it reads the whole table. */
export function listQuery(kind: string, columns: string, filter: Filter, scans = false): Query {
  const isOneQueue = filter.role !== undefined && (filter.ready || typeof filter.status === "string");
  const needsSorting = selectsGroups(filter) && !(isOneQueue && filter.order === "priority");
  const [from, ...values] = filter.limit && needsSorting
    ? firstOfEachGroup(kind, filter)
    : selection(kind, filter, scans);
  const order = ORDERS[filter.order ?? "oldest"];
  return [`SELECT ${columns} FROM ${from} ORDER BY ${order} ${limitOf(filter)}`, ...values];
}
