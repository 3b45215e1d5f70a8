import { bestFirst, GLOBAL, idleDays, MEMORIES, type Memory, type MemoryLayer } from "./memory.ts";
import { ROLES } from "./roster.ts";
import { tunable } from "./settings.ts";
import { type Draft, patch, type State } from "./state.ts";
import { cut } from "./text.ts";

/** How much the layers hold, and when a short-term entry moves on. The archive has no cap. */
export interface MemoryLimits {
  shortCap: number;
  longCap: number;
  staleDays: number;
  /** An entry used this often is never stale. */
  minUses: number;
  /** The least importance that reaches long-term memory. */
  promoteImportance: number;
}

/** The limits, as the environment sets them. */
export function memoryLimits(env: Readonly<Record<string, string>>): MemoryLimits {
  return {
    shortCap: tunable(env, "SHORT_CAP", 24),
    longCap: tunable(env, "LONG_CAP", 64),
    staleDays: tunable(env, "STALE_DAYS", 3),
    minUses: tunable(env, "MIN_USES", 2),
    promoteImportance: tunable(env, "PROMOTE_MIN_IMPORTANCE", 2),
  };
}

/** An entry that changes layer. */
export interface Move {
  ref: string;
  label: string;
  from: MemoryLayer;
  to: MemoryLayer;
}

/** Every role, then the team. */
export function memoryOwners(state: State): string[] {
  return [...new Set([...state.list(ROLES).map((role) => role.name), GLOBAL])];
}

function leavingShortTerm(state: State, role: string, limits: MemoryLimits): Memory[] {
  const isFresh = (entry: Memory): boolean =>
    entry.pinned || entry.uses >= limits.minUses || idleDays(entry, state.now) < limits.staleDays;
  const entries = state.list(MEMORIES, { role, status: "short" });
  const staying = new Set(bestFirst(entries.filter(isFresh), state.now).slice(0, limits.shortCap));
  return entries.filter((entry) => !staying.has(entry));
}

function leavingLongTerm(state: State, role: string, arriving: Memory[], { longCap }: MemoryLimits): Memory[] {
  if (state.count(MEMORIES, { role, status: "long" }) + arriving.length <= longCap) return [];
  const entries = [...state.list(MEMORIES, { role, status: "long" }), ...arriving];
  const unpinned = entries.filter((entry) => !entry.pinned);
  return bestFirst(unpinned, state.now).slice(Math.max(0, longCap - (entries.length - unpinned.length)));
}

/** The moves that bring a role's memory within its limits. Nothing is deleted, and no pinned entry is archived. */
export function plannedMoves(state: State, role: string, limits: MemoryLimits): Move[] {
  const leaving = leavingShortTerm(state, role, limits);
  const promoted = leaving.filter((entry) => entry.pinned || entry.importance >= limits.promoteImportance);
  const destinations = new Map<Memory, MemoryLayer>([
    ...leaving.map((entry) => [entry, "archived"] as const),
    ...promoted.map((entry) => [entry, "long"] as const),
    ...leavingLongTerm(state, role, promoted, limits).map((entry) => [entry, "archived"] as const),
  ]);
  return [...destinations].map(([{ ref, key, text, status }, to]) => (
    { ref, label: key ?? cut(text, 70), from: status, to }
  ));
}

/** Makes the planned moves, and returns them. */
export function consolidate(draft: Draft, role: string, limits: MemoryLimits): Move[] {
  const moves = plannedMoves(draft, role, limits);
  for (const { ref, label, from, to } of moves) {
    const action = to === "long" ? "memory.promote" : "memory.evict";
    const entry = { action, target: ref, role, detail: `${from} -> ${to}: ${label}` };
    draft.record(entry, patch(MEMORIES, ref, { status: to }));
  }
  return moves;
}
