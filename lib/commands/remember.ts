import { memoryLimits } from "../engine/memory-consolidate.ts";
import { memoryOwner, remember } from "../engine/memory-edit.ts";
import { defineCommand } from "./_core/command.ts";
import { by, choice, optional, text } from "./_core/fields.ts";
import { memoryActor, NOTE_INPUT, writtenLines } from "./_shared/memory.ts";

export default defineCommand({
  summary: "Add or update an entry in a role's memory",
  details: "Entries that no longer fit move to long-term memory or to the archive. None is deleted.",
  examples: ['teamwork remember developer "Tests need TZ=UTC" --key time-zone --importance 4'],
  args: ["agent", "text"],
  input: {
    agent: text("The role, or an agent of it"),
    ...NOTE_INPUT,
    layer: optional(choice(["short", "long"], "Where it goes; a new entry starts in short")),
    by: by(),
  },
  async run({ agent, by, ...note }, context) {
    const team = await context.team();
    const limits = memoryLimits(team.host.env);
    return team.write(
      memoryActor(team, agent, by),
      (draft) => remember(draft, memoryOwner(draft, agent), note, limits),
    );
  },
  text: (result) => writtenLines(result.added ? "added" : "updated", result),
});
