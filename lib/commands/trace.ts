import { EXIT } from "../engine/refusal.ts";
import { clip } from "../engine/text.ts";
import { commitsOfTask, traceHandle } from "../inspect/trace.ts";
import { gitOf } from "../workflow/team-git.ts";
import { defineCommand } from "./_core/command.ts";
import { flag, limit, text } from "./_core/fields.ts";
import { omittedNote, paint, paintState } from "./_core/lines.ts";
import { eventRow } from "./_shared/event-row.ts";

export default defineCommand({
  summary: "Follow one task, criterion, test, PR or dispute through every record",
  details: "It exits 3 if nothing is on record.",
  examples: ["teamwork trace developer:T-0001", "teamwork trace AC-1 --full"],
  args: ["handle"],
  input: {
    handle: text("An id, a task's key or title, or a test area"),
    full: flag("Do not clip text at 600 characters"),
    limit: limit(50),
  },
  async run({ handle, full, limit }, context) {
    const team = await context.team();
    const trail = await team.read((state) => traceHandle(state, handle));
    const commits = trail.task ? await commitsOfTask(gitOf(team), trail.task) : [];
    const kinds = [...Map.groupBy([...trail.records, ...commits], (record) => record.kind).values()];
    const records = kinds.flatMap((same) => same.slice(-limit))
      .map((record) => full ? record : { ...record, details: record.details.map((detail) => clip(detail)) });
    const events = trail.events.slice(-limit);
    const omitted = trail.records.length + commits.length + trail.events.length - records.length - events.length;
    return { records, events, omitted };
  },
  text: ({ records, events, omitted }, { handle }) => [
    ...records.flatMap(({ kind, id, status, title, details }) => [
      `${kind} ${paint("bold", id)} [${paintState(status)}] ${title}`,
      ...details.map((detail) => `  ${detail}`),
    ]),
    ...events.map(eventRow),
    omittedNote(omitted),
    records.length + events.length === 0 && `nothing is on record for "${handle}"`,
  ],
  exitCode: ({ records, events }) => records.length + events.length === 0 ? EXIT.nothing : EXIT.ok,
});
