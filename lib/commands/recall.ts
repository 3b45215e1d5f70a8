import { memoryOwner } from "../engine/memory-edit.ts";
import { GLOBAL, MEMORIES, MEMORY_LAYERS } from "../engine/memory.ts";
import { defineCommand } from "./_core/command.ts";
import { choice, flag, limit, optional, text, withDefault } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";
import { clipped, entryLines } from "./_shared/memory.ts";

export default defineCommand({
  summary: "Search memory, best match first",
  details: "It looks for any of the words in texts, keys and tags, archives included. No character is an operator.",
  examples: ['teamwork recall "flaky test" --agent tester --global', "teamwork recall --global"],
  args: ["query"],
  input: {
    query: optional(text("Words to look for; without any, the most important entries")),
    agent: optional(text("Search this role's memory")),
    global: flag("Search global memory"),
    all: flag("Search every role and global memory, which is the default"),
    layer: withDefault(choice(["both", ...MEMORY_LAYERS], "Search one layer; both means all of them"), "both"),
    limit: limit(10),
    full: flag("Print entries whole"),
  },
  async run({ query = "", agent, global, all, layer, limit, full }, context) {
    return (await context.team()).read((state) => {
      const named = [...agent === undefined ? [] : [memoryOwner(state, agent)], ...global ? [GLOBAL] : []];
      const roles = all || named.length === 0 ? undefined : named;
      const { refs, total } = state.search({
        text: query,
        roles,
        layers: layer === "both" ? undefined : [layer],
        limit,
      });
      const entries = refs.map((ref) => state.get(MEMORIES, ref)!);
      return { entries: full ? entries : entries.map(clipped), omitted: total - refs.length };
    });
  },
  text: ({ entries, omitted }) =>
    entries.length === 0 ? ["nothing matches"] : [...entries.flatMap(entryLines), omittedNote(omitted)],
});
