import { memoryOwner } from "../engine/memory-edit.ts";
import { bestFirst, GLOBAL, MEMORIES, type MemoryLayer } from "../engine/memory.ts";
import { defineCommand } from "./_core/command.ts";
import { flag, limit, text } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";
import { clipped, entryLines, withinBytes } from "./_shared/memory.ts";

const BUDGET_BYTES = 3500;

export default defineCommand({
  summary: "Print a role's short-term memory and all that is pinned for it",
  details: "The best entries come first, within 4 kB. It changes nothing.",
  examples: ["teamwork load developer-1"],
  args: ["agent"],
  input: {
    agent: text("The role, or an agent of it"),
    limit: limit(24),
    full: flag("Print entries whole, whatever their size"),
  },
  async run({ agent, limit, full }, context) {
    return (await context.team()).read((state) => {
      const role = memoryOwner(state, agent);
      const count = (role: string, status: MemoryLayer): number => state.count(MEMORIES, { role, status });
      const wanted = [...new Set([role, GLOBAL])]
        .flatMap((role) => state.list(MEMORIES, { role, status: ["short", "long"] }))
        .filter((entry) => entry.status === "short" || entry.pinned);
      const best = bestFirst(wanted, state.now).slice(0, limit || undefined);
      const entries = full ? best : withinBytes(best.map(clipped), limit === 0 ? Infinity : BUDGET_BYTES);
      const counts = {
        short: count(role, "short"),
        long: count(role, "long"),
        archived: count(role, "archived"),
        global: count(GLOBAL, "long"),
      };
      return { role, entries, omitted: wanted.length - entries.length, counts };
    });
  },
  text: ({ role, entries, omitted, counts: { short, long, archived, global } }) => [
    `${role} memory: ${short} short-term, ${long} long-term, ${archived} archived; ${global} global`,
    ...entries.flatMap(entryLines),
    omittedNote(omitted),
    long + archived + global > 0 && `Search the rest with: teamwork recall WORDS --agent ${role} --global`,
  ],
});
