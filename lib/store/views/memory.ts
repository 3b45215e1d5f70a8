import { GLOBAL, MEMORIES, type Memory, MEMORY_LAYERS, type MemoryLayer } from "../../engine/memory.ts";
import { folderName } from "../../engine/names.ts";
import { grammarOf } from "./markdown.ts";
import { type Codec, day, fieldsOf, type View } from "./view.ts";

/** The file of each layer in a role's folder. */
export const MEMORY_FILES: Record<MemoryLayer, string> = {
  long: "LongTermMemory.md",
  short: "ShortTermMemory.md",
  archived: "ArchivedMemory.md",
};

export const MEMORY_CODEC: Codec<Memory> = {
  kind: MEMORIES,
  grammar: grammarOf("M-\\d+", "body"),
  recordId: (memory) => memory.ref,
  section: ({ id, key, importance, uses, created, lastUsed, tags, pinned, by, src, rev, text }) => ({
    id,
    label: key ?? "note",
    fields: fieldsOf({
      key,
      importance,
      uses,
      created: day(created),
      last_used: day(lastUsed),
      tags: tags.join(","),
      pinned: pinned ? "yes" : "no",
      by,
      src,
      rev,
    }),
    body: text,
  }),
};

function memoryFile(role: string, layer: MemoryLayer): string {
  if (role !== GLOBAL) return `Roles/${folderName(role)}/${MEMORY_FILES[layer]}`;
  return layer === "archived" ? "Global/GlobalMemoryArchive.md" : "Global/GlobalMemory.md";
}

/** The memory files of a role or of `GLOBAL`, or only that of one layer. */
export function memoryViews(role: string, only?: string): View<Memory>[] {
  const layers = MEMORY_LAYERS.filter((layer) => (only ?? layer) === layer && !(role === GLOBAL && layer === "short"));
  return layers.map((status) => ({
    file: memoryFile(role, status),
    title: `Memory of ${role === GLOBAL ? "the team" : role} (${status})`,
    command: role === GLOBAL ? "load ceo" : `load ${role}`,
    codec: MEMORY_CODEC,
    filter: { role, status },
  }));
}
