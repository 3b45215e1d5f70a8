import { memoryLimits } from "../engine/memory-consolidate.ts";
import { memoryOwner, resolveMemory, touch } from "../engine/memory-edit.ts";
import { defineCommand } from "./_core/command.ts";
import { HANDLE_INPUT, memoryActor, writtenLines } from "./_shared/memory.ts";

export default defineCommand({
  summary: "Mark a memory entry as used",
  details: "An entry that is used stays longer, and an archived one comes back.",
  examples: ["teamwork touch developer M-0003"],
  args: ["agent", "handle"],
  input: HANDLE_INPUT,
  async run({ agent, handle, layer, by }, context) {
    const team = await context.team();
    return team.write(memoryActor(team, agent, by), (draft) => {
      const entry = resolveMemory(draft, memoryOwner(draft, agent), handle, layer);
      return touch(draft, entry, memoryLimits(team.host.env));
    });
  },
  text: (result) => writtenLines("touched", result),
});
