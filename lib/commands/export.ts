import { resolve } from "pathe";
import { plural } from "../engine/text.ts";
import { exportTeam } from "../store/views/export.ts";
import { defineCommand } from "./_core/command.ts";
import { text } from "./_core/fields.ts";

export default defineCommand({
  summary: "Write all of the team's records as Markdown",
  details: "The files are those of the team folder, but complete: no record is left out and no text is cut.",
  examples: ["teamwork export ../team-records"],
  args: ["dir"],
  input: { dir: text("A new or empty folder") },
  async run({ dir }, context) {
    const folder = resolve(context.host.cwd, dir);
    return { folder, files: await exportTeam(await context.team(), folder) };
  },
  text({ folder, files }) {
    const records = files.reduce((sum, { records }) => sum + records, 0);
    return [`exported ${plural(records, "record")} in ${plural(files.length, "file")} to ${folder}`];
  },
});
