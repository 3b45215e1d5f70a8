import { GLOBAL, type MemoryLayer, NEW_MEMORY } from "../../engine/memory.ts";
import type { Draft } from "../../engine/state.ts";
import { MEMORY_CODEC, MEMORY_FILES, memoryViews } from "../views/memory.ts";
import { sourcesByRole } from "./roster.ts";
import { recordImport, renumbered, type Source, sourcesIn } from "./source.ts";
import type { Workspace } from "./workspace.ts";

function layerOf({ file }: Source): MemoryLayer {
  return file.includes("/ShortTerm") ? "short" : /Archive(dMemory)?\.md$/.test(file) ? "archived" : "long";
}

/** Records the memory of every role and of the team. Ids were unique only in one file, so some change. */
export function importMemory(draft: Draft, workspace: Workspace): void {
  const { grammar } = MEMORY_CODEC;
  const global = memoryViews(GLOBAL).flatMap(({ file }) => sourcesIn(file, workspace.files.get(file), grammar));
  const owners = sourcesByRole(draft, workspace, Object.values(MEMORY_FILES), grammar).set(GLOBAL, global);
  for (const [role, sources] of owners) {
    for (const source of renumbered(sources)) {
      const key = source.text("key", source.section.label) || null;
      if (key === null && source.section.body === "") continue;
      recordImport(draft, MEMORY_CODEC, source, {
        ...NEW_MEMORY,
        ref: `${role}:${source.id}`,
        id: source.id,
        role,
        status: layerOf(source),
        key,
        text: source.section.body,
        importance: Math.min(Math.max(source.integer("importance", 2), 0), 5),
        uses: Math.max(source.integer("uses"), 0),
        pinned: source.isYes("pinned"),
        tags: source.list("tags"),
        by: source.text("by"),
        src: source.text("src"),
        rev: source.text("rev"),
        created: source.time("created", draft.now),
        lastUsed: source.time("last_used", draft.now),
      });
    }
  }
}
