import { forget, memoryOwner, resolveMemory } from "../engine/memory-edit.ts";
import { defineCommand } from "./_core/command.ts";
import { HANDLE_INPUT, memoryActor, writtenLines } from "./_shared/memory.ts";

export default defineCommand({
  summary: "Delete a memory entry",
  details: "Nothing loads or finds it afterwards, but the ledger keeps its text: this cannot take back a secret.",
  examples: ["teamwork forget developer time-zone", "teamwork forget global M-0002"],
  args: ["agent", "handle"],
  input: HANDLE_INPUT,
  async run({ agent, handle, layer, by }, context) {
    const team = await context.team();
    return team.write(memoryActor(team, agent, by), (draft) => {
      const entry = resolveMemory(draft, memoryOwner(draft, agent), handle, layer);
      forget(draft, entry);
      return { entry };
    });
  },
  text: ({ entry }) => writtenLines("forgot", { entry, moves: [] }),
});
