import { memoryLimits } from "../engine/memory-consolidate.ts";
import { GLOBAL, MEMORIES, MEMORY_LAYERS } from "../engine/memory.ts";
import { defineCommand } from "./_core/command.ts";
import { paint } from "./_core/lines.ts";
import { chosenOwners, OWNER_INPUT } from "./_shared/memory.ts";

export default defineCommand({
  summary: "Show the size of each memory, and which are over a cap",
  examples: ["teamwork stats", "teamwork stats --agent developer"],
  input: OWNER_INPUT,
  async run(owners, context) {
    const { shortCap, longCap } = memoryLimits(context.host.env);
    return (await context.team()).read((state) => ({
      caps: { short: shortCap, long: longCap },
      roles: chosenOwners(state, owners).map((role) => {
        const [short, long, archived] = MEMORY_LAYERS.map((status) => state.count(MEMORIES, { role, status }));
        return { role, short, long, archived, overCap: short > shortCap || long > longCap };
      }),
    }));
  },
  text: ({ caps, roles }) => [
    ["role", ...MEMORY_LAYERS].map((heading) => paint("dim", heading)),
    ...roles.map(({ role, short, long, archived, overCap }) => [
      role,
      role === GLOBAL ? "-" : `${short}/${caps.short}`,
      `${long}/${caps.long}`,
      String(archived),
      ...overCap ? [paint("red", "over cap")] : [],
    ]),
    roles.some((role) => role.overCap) && "teamwork consolidate archives the excess, except for pinned entries.",
  ],
});
