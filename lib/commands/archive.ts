import { ARCHIVE, type ArchiveEntry, archiveLines } from "../engine/archive.ts";
import { laneOf } from "../engine/roster.ts";
import { clip, collapse } from "../engine/text.ts";
import { defineCommand } from "./_core/command.ts";
import { flag, limit, optional, text } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";

function clipped(entry: ArchiveEntry): ArchiveEntry {
  const fields = ["selfcheck", "authorEvidence", "reviewerEvidence", "findings"] as const;
  return { ...entry, ...Object.fromEntries(fields.map((field) => [field, clip(collapse(entry[field]))])) };
}

export default defineCommand({
  summary: "Show the latest accepted results, with their evidence",
  examples: ["teamwork archive", "teamwork archive --agent developer --all --full"],
  input: {
    agent: optional(text("Only this role's")),
    limit: limit(8),
    all: flag("Show every entry"),
    full: flag("Do not clip long text"),
  },
  async run({ agent, limit, all, full }, context) {
    return (await context.team()).read((state) => {
      const role = agent === undefined ? undefined : laneOf(state, agent);
      const entries = state.list(ARCHIVE, { role, order: "newest", limit: all ? 0 : limit }).reverse();
      return {
        entries: full ? entries : entries.map(clipped),
        omitted: state.count(ARCHIVE, { role }) - entries.length,
      };
    });
  },
  text: ({ entries, omitted }) => [
    entries.length === 0 && "nothing is archived yet",
    ...entries.flatMap((entry, index) => [index > 0 && "", ...archiveLines(entry, { title: String, text: String })]),
    omittedNote(omitted, "--all"),
  ],
});
