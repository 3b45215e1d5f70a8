import { type Kind, kind } from "./state.ts";

/** Stands in for a role as the owner of what the whole team remembers. */
export const GLOBAL = "global";

/** Where an entry lives. Global memory has no short-term layer. */
export const MEMORY_LAYERS = ["short", "long", "archived"] as const;
export type MemoryLayer = (typeof MEMORY_LAYERS)[number];

/** One thing that a role remembers. Its record id is its `ref`, which it keeps from layer to layer. */
export interface Memory {
  /** `role:M-0001`, unique in the team. */
  ref: string;
  id: string;
  role: string;
  status: MemoryLayer;
  /** Remembering under the same key updates the entry. */
  key: string | null;
  text: string;
  /** From 0 to 5. */
  importance: number;
  uses: number;
  pinned: boolean;
  tags: string[];
  by: string;
  src: string;
  rev: string;
  created: string;
  lastUsed: string;
}

/** A new entry, less what each must be given. */
export const NEW_MEMORY: Pick<Memory, "key" | "importance" | "uses" | "pinned" | "tags" | "src" | "rev"> = {
  key: null,
  importance: 2,
  uses: 0,
  pinned: false,
  tags: [],
  src: "",
  rev: "",
};

export const MEMORIES: Kind<Memory> = kind<Memory>("memory", NEW_MEMORY);

/** What to look for in memory. A scope that is left out means all. */
export interface MemorySearch {
  /** Plain words; no character has a special meaning. An empty text matches everything. */
  text: string;
  roles?: readonly string[];
  layers?: readonly MemoryLayer[];
  /** Absent or 0 means all. */
  limit?: number;
}

/** The best matches first, and how many there are in all. */
export interface MemoryHits {
  refs: string[];
  total: number;
}

/** The days that have passed since the entry was last written or touched. */
export function idleDays(entry: Memory, now: string): number {
  return Math.floor((Date.parse(now) - Date.parse(entry.lastUsed)) / 86_400_000);
}

function worth(entry: Memory, now: string): number {
  const idle = idleDays(entry, now);
  const recency = [1, 3, 7].filter((days) => idle <= days).length;
  return 10 * entry.importance + 3 * Math.min(entry.uses, 12) + recency + (entry.pinned ? 100 : 0);
}

/** Orders entries, given oldest first, by what they are worth keeping. Of equals, the more recent comes first. */
export function bestFirst(entries: readonly Memory[], now: string): Memory[] {
  return entries.map((entry) => ({ entry, worth: worth(entry, now), used: Date.parse(entry.lastUsed) })).reverse()
    .sort((a, b) => b.worth - a.worth || b.used - a.used).map(({ entry }) => entry);
}
