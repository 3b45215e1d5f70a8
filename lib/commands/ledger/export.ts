import { relative } from "pathe";
import { EXIT } from "../../engine/refusal.ts";
import { teamRecord } from "../../engine/team.ts";
import { plural } from "../../engine/text.ts";
import { buildManifest, manifestPath } from "../../inspect/manifest.ts";
import { replaceFile } from "../../platform/files.ts";
import { defineCommand } from "../_core/command.ts";
import { by, flag } from "../_core/fields.ts";

export default defineCommand({
  summary: "Write docs/Team/AuditManifest.json, with which anyone can verify the ledger",
  details: "It holds the ledger's head and the hashes of the team's documents. A broken chain exits 1.",
  examples: ["teamwork ledger export"],
  input: { dryRun: flag("Write and record nothing"), by: by() },
  async run({ dryRun, by }, context) {
    const team = await context.team();
    const origin = await team.write(team.identity({ by }), (draft) => {
      if (!dryRun) draft.record({ action: "ledger.export", target: "AuditManifest.json" });
      return teamRecord(draft);
    });
    const manifest = await buildManifest(team, origin);
    const path = manifestPath(team, origin);
    if (!dryRun) replaceFile(path, `${JSON.stringify(manifest, null, 2)}\n`);
    return { path: relative(team.project, path), written: !dryRun, manifest };
  },
  text: ({ path, written, manifest: { ledger } }) => [
    `${written ? "wrote" : "would write"} ${path}: ${plural(ledger.records, "record")}, head ${ledger.head}`,
    !ledger.verified && `BROKEN: ${ledger.problems[0]}. See: teamwork ledger verify`,
  ],
  exitCode: ({ manifest }) => manifest.ledger.verified ? EXIT.ok : EXIT.error,
});
