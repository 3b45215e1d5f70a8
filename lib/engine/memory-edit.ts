import { consolidate, type MemoryLimits, type Move } from "./memory-consolidate.ts";
import { GLOBAL, MEMORIES, type Memory, MEMORY_LAYERS, type MemoryLayer, NEW_MEMORY } from "./memory.ts";
import { Refusal } from "./refusal.ts";
import { findLane, laneOf } from "./roster.ts";
import { type Draft, numberedId, patch, put, remove, type State } from "./state.ts";
import { collapse, cut, requireLine, requireText, sample } from "./text.ts";

const MOST_IMPORTANT = 5;

/** What is given to remember. */
export interface Note {
  text: string;
  key?: string;
  /** By default, where the entry already is; for a new one, the first layer of its owner. */
  layer?: MemoryLayer;
  importance?: number;
  tags?: readonly string[];
  pin?: boolean;
  src?: string;
  rev?: string;
}

/** An entry after a write, and what moved to keep its owner within the caps. */
export interface Remembered {
  entry: Memory;
  moves: Move[];
}

/** Whose memory a name stands for: `global`, or the role that does that agent's work. */
export function memoryOwner(state: State, name: string): string {
  return name.toLowerCase() === GLOBAL ? GLOBAL : laneOf(state, name);
}

function refuseOutsider(draft: Draft, role: string): void {
  const { actor } = draft;
  if (["user", "system", "ceo"].includes(actor.role)) return;
  if (role !== GLOBAL && (!actor.launched || findLane(draft, actor.role) === role)) return;
  const hint = `Ask the ${role === GLOBAL ? "CEO" : role}, or use: teamwork remember ${actor.role} TEXT`;
  throw new Refusal("not-allowed", `${actor.name} cannot change the ${role} memory`, hint);
}

/** The layer that an entry is in once it has been written or used: out of the archive. */
function activeLayer(role: string, now?: MemoryLayer): MemoryLayer {
  return role === GLOBAL || now === "long" ? "long" : "short";
}

function settle(draft: Draft, { ref, role }: Pick<Memory, "ref" | "role">, limits: MemoryLimits): Remembered {
  const moves = consolidate(draft, role, limits);
  return { entry: draft.get(MEMORIES, ref)!, moves };
}

/** Adds an entry, or updates the one with the same key in whichever layer it is. */
export function remember(
  draft: Draft,
  role: string,
  note: Note,
  limits: MemoryLimits,
): Remembered & { added: boolean } {
  refuseOutsider(draft, role);
  const text = requireText(note.text, "the text");
  const key = note.key?.trim() ? requireLine(note.key, "--key") : null;
  const old = key === null ? undefined : draft.list(MEMORIES, { role, key, limit: 1 }).at(0);
  const ref = old?.ref ?? draft.nextId(MEMORIES, `${role}:M`);
  const importance = note.importance ?? old?.importance ?? (role === GLOBAL ? 3 : NEW_MEMORY.importance);
  // A source and a revision vouch for one text, so they do not pass to another.
  const source = old?.text === text ? old : NEW_MEMORY;
  const fields = {
    status: role === GLOBAL ? "long" : note.layer ?? activeLayer(role, old?.status),
    text,
    importance: Math.min(Math.max(importance, old?.importance ?? 0), MOST_IMPORTANT),
    pinned: Boolean(note.pin || old?.pinned),
    tags: [...new Set([...old?.tags ?? [], ...note.tags ?? []].map(collapse).filter(Boolean))].sort(),
    by: draft.actor.name,
    src: collapse(note.src ?? source.src),
    rev: collapse(note.rev ?? source.rev),
    lastUsed: draft.now,
  };
  const id = ref.slice(role.length + 1);
  const change = old
    ? patch(MEMORIES, ref, fields)
    : put(MEMORIES, ref, { ref, id, role, ...NEW_MEMORY, key, ...fields, created: draft.now });
  const action = role === GLOBAL ? "memory.global" : old ? "memory.update" : "memory.add";
  draft.record({ action, target: ref, role, rev: fields.rev, detail: `${key ?? "note"}: ${cut(text, 80)}` }, change);
  return { ...settle(draft, { ref, role }, limits), added: !old };
}

function entriesNamed(state: State, role: string, handle: string, layers: readonly MemoryLayer[]): Memory[] {
  const [, owner = role, number] = /^(?:([^:\s]+):)?M-(\d+)$/i.exec(handle) ?? [];
  const named = number && owner === role
    ? [state.get(MEMORIES, numberedId(`${role}:M`, number)) ?? []].flat()
    : state.list(MEMORIES, { role, key: handle });
  if (number || named.length > 0) return named.filter((entry) => layers.includes(entry.status));
  const part = handle.toLowerCase();
  const containing = (status: MemoryLayer[]): Memory[] =>
    state.list(MEMORIES, { role, status })
      .filter(({ key, text }) => collapse(`${key ?? ""} ${text}`).toLowerCase().includes(part));
  // The archive grows without bound, so it is read only when nothing in use matches.
  const inUse = containing(layers.filter((layer) => layer !== "archived"));
  return inUse.length > 0 ? inUse : containing(layers.filter((layer) => layer === "archived"));
}

/** The one entry that an id, a key or a part of a text names. */
export function resolveMemory(state: State, role: string, typed: string, layer?: MemoryLayer): Memory {
  const handle = requireLine(typed, "HANDLE");
  const matches = entriesNamed(state, role, handle, layer ? [layer] : MEMORY_LAYERS);
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) {
    const message = `there is no ${layer ? `${layer} ` : ""}entry "${cut(handle, 80)}" in the ${role} memory`;
    throw new Refusal("unknown-memory", message, `Search with: teamwork recall WORDS --agent ${role}`);
  }
  const candidates = sample(matches.map(({ id, key, text }) => `${id} (${cut(key ?? collapse(text), 40)})`));
  throw new Refusal("ambiguous-memory", `"${handle}" matches several entries: ${candidates}`, "Name one by its id.");
}

/** Counts a use of an entry, which also brings it back from the archive. */
export function touch(draft: Draft, entry: Memory, limits: MemoryLimits): Remembered {
  const { ref, role } = entry;
  const fields = { uses: entry.uses + 1, lastUsed: draft.now, status: activeLayer(role, entry.status) };
  const detail = `uses=${fields.uses}`;
  draft.record({ action: "memory.touch", target: ref, role, detail }, patch(MEMORIES, ref, fields));
  return settle(draft, entry, limits);
}

/** Deletes an entry. The ledger still holds what it said. */
export function forget(draft: Draft, { ref, role, key }: Memory): void {
  refuseOutsider(draft, role);
  draft.record({ action: "memory.forget", target: ref, role, detail: key ?? "" }, remove(MEMORIES, ref));
}
