import { memoryLimits } from "../engine/memory-consolidate.ts";
import { remember } from "../engine/memory-edit.ts";
import { GLOBAL } from "../engine/memory.ts";
import { defineCommand } from "./_core/command.ts";
import { by } from "./_core/fields.ts";
import { NOTE_INPUT, writtenLines } from "./_shared/memory.ts";

export default defineCommand({
  summary: "Add or update an entry in the memory of the whole team",
  details: "Only the CEO and the user may. Remove an entry with: teamwork forget global HANDLE",
  examples: ['teamwork global "We support Node 22 and later" --key node --pin'],
  args: ["text"],
  input: { ...NOTE_INPUT, by: by() },
  async run({ by, ...note }, context) {
    const team = await context.team();
    const limits = memoryLimits(team.host.env);
    return team.write(team.identity({ by }), (draft) => remember(draft, GLOBAL, note, limits));
  },
  text: (result) => writtenLines(result.added ? "added" : "updated", result),
});
