import { GLOBAL, MEMORIES, type Memory } from "./memory.ts";
import { findLane } from "./roster.ts";
import { type Draft, put } from "./state.ts";

/**
 * Adds another team's entries (its `state.list(MEMORIES)`) to this team, and returns how many were new.
 * Each goes to the lane that does its role's work here. What this team already has under a key or word for word wins.
 */
export function copyMemory(draft: Draft, entries: readonly Memory[], fromTeam: string): number {
  const identity = (role: string, { key, text }: Memory): string => JSON.stringify([role, key, key ? "" : text]);
  const known = new Set(draft.list(MEMORIES).map((entry) => identity(entry.role, entry)));
  let copied = 0;
  for (const entry of entries) {
    // A role that nobody covers keeps its entries: recall finds them, and they are there once it is staffed.
    const role = entry.role === GLOBAL ? GLOBAL : findLane(draft, entry.role) ?? entry.role;
    if (known.has(identity(role, entry))) continue;
    const ref = draft.nextId(MEMORIES, `${role}:M`);
    const copy = { ...entry, ref, id: ref.slice(role.length + 1), role };
    draft.record(
      { action: "memory.copy", target: ref, role, detail: `${fromTeam} ${entry.ref}` },
      put(MEMORIES, ref, copy),
    );
    copied++;
  }
  return copied;
}
