import { plural, requireLine } from "../../engine/text.ts";
import { repairLedger } from "../../store/ledger-repair.ts";
import { requireTeam } from "../../store/require-team.ts";
import { defineCommand } from "../_core/command.ts";
import { by, force, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Cut a torn tail, and put any other damage on record",
  details: "No committed record is changed. Damage that may have changed the team's state counts as a forced " +
    "override, which must be accepted before STOP.",
  examples: ['teamwork ledger repair --reason "the disk filled up"'],
  input: { reason: text("What happened"), by: by(), force: force() },
  run({ reason, by, force }, { host, selection, io }) {
    const team = requireTeam(host, selection, io.progress);
    return repairLedger(team, { who: team.identity({ by }), reason: requireLine(reason, "the reason"), force });
  },
  text: ({ tornBytes, damage, recreatedTeam }) => [
    tornBytes + damage.length === 0 && !recreatedTeam && "nothing to repair",
    tornBytes > 0 && `cut a torn tail of ${plural(tornBytes, "byte")}; it is kept in Runtime/TornTails`,
    damage.length > 0 && `put ${plural(damage.length, "break")} on record, the first: ${damage[0].problem}`,
    recreatedTeam && "wrote a new team record; check the roster and the policy with: teamwork init",
  ],
});
