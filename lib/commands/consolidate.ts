import { bounded } from "../engine/bounds.ts";
import { consolidate, memoryLimits, plannedMoves } from "../engine/memory-consolidate.ts";
import { defineCommand } from "./_core/command.ts";
import { by, flag, limit } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";
import { chosenOwners, OWNER_INPUT } from "./_shared/memory.ts";

export default defineCommand({
  summary: "Promote stale short-term entries, and archive what is over the caps",
  details: "remember does this for its own role. Nothing is deleted, and recall still finds what is archived.",
  examples: ["teamwork consolidate --dry-run", "teamwork consolidate --agent developer"],
  input: { ...OWNER_INPUT, dryRun: flag("Show the moves, and make none"), limit: limit(20), by: by() },
  async run({ dryRun, limit, by, ...owners }, context) {
    const team = await context.team();
    const limits = memoryLimits(team.host.env);
    const all = await team.write(
      team.identity({ by }),
      (draft) =>
        chosenOwners(draft, owners).flatMap((role) => (dryRun ? plannedMoves : consolidate)(draft, role, limits)),
    );
    const [moves, omitted] = bounded(all, limit);
    const promoted = all.filter((move) => move.to === "long").length;
    return { promoted, archived: all.length - promoted, moves, omitted };
  },
  text: ({ promoted, archived, moves, omitted }, { dryRun }) => [
    ...moves.map(({ ref, from, to, label }) => [ref, `${from} -> ${to}`, label]),
    omittedNote(omitted, dryRun ? "--limit 0" : "teamwork ledger show --action memory --tail 0"),
    dryRun ? `would promote ${promoted} and archive ${archived}` : `promoted ${promoted}, archived ${archived}`,
  ],
});
