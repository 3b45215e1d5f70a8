import { EXIT } from "../../engine/refusal.ts";
import { plural } from "../../engine/text.ts";
import { verifyLedger } from "../../store/ledger-repair.ts";
import { requireTeam } from "../../store/require-team.ts";
import { defineCommand } from "../_core/command.ts";
import { flag } from "../_core/fields.ts";
import { omittedNote, paint } from "../_core/lines.ts";

const SHOWN = 20;

export default defineCommand({
  summary: "Recompute the ledger's hash chain",
  details: "Exits 1 if a record was altered, removed or added behind the engine's back.",
  examples: ["teamwork ledger verify"],
  input: { reconcile: flag("Update a head file that a crash left behind") },
  run: ({ reconcile }, { host, selection, io }) => verifyLedger(requireTeam(host, selection, io.progress), reconcile),
  text: ({ ok, records, head, tornBytes, damage, accepted, hint }) => [
    `${ok ? paint("green", "verified") : paint("red", "BROKEN")}: ${plural(records, "record")}, head ${head || "-"}`,
    ...damage.slice(0, SHOWN).map(({ problem }) => `- ${problem}`),
    omittedNote(damage.length - SHOWN, "--json"),
    accepted.length > 0 && `${plural(accepted.length, "earlier break")} on record, the first: ${accepted[0].problem}`,
    ok && tornBytes > 0 && `${plural(tornBytes, "byte")} of an unfinished write follow; the next command cuts them`,
    hint,
  ],
  exitCode: ({ ok }) => ok ? EXIT.ok : EXIT.error,
});
