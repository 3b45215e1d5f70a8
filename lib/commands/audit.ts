import { EXIT } from "../engine/refusal.ts";
import { cut, plural, sample } from "../engine/text.ts";
import { accept, type Acceptance, isOverrideId } from "../inspect/audit-accept.ts";
import { audit } from "../inspect/audit.ts";
import { FINDING_KINDS } from "../inspect/finding.ts";
import { defineCommand, usageError } from "./_core/command.ts";
import { by, decimal, flag, integer, optional, repeated, withDefault } from "./_core/fields.ts";
import { type Lines, omittedNote, paint } from "./_core/lines.ts";

const MESSAGE_CHARS = 300;

function acceptanceLines({ accepted, left }: Acceptance): Lines {
  return [
    ...accepted.map(({ subject, message }) => `accepted ${subject} ${cut(message, MESSAGE_CHARS)}`),
    left.length > 0 && `your own role forced ${sample(left)}: ask the user or another role to accept`,
    accepted.length + left.length === 0 && "there is no override to accept",
  ];
}

export default defineCommand({
  summary: "Find unproven completions, altered evidence, stale work, duplicates, large files and broken links",
  details: "It replays the whole ledger, and exits 1 on a problem; a note is no problem. " +
    "Unfinished work is for teamwork loop to report.",
  examples: ["teamwork audit", "teamwork audit --replay", "teamwork audit --accept F-0001 --by reviewer-1"],
  args: ["subjects"],
  input: {
    subjects: optional(repeated("With --accept: overrides, or the subjects or kinds of findings")),
    staleDays: withDefault(decimal("Started work is stale after this many days without a change"), 2),
    replay: flag("Run every recorded command again at its revision"),
    accept: flag("Accept what is named, or else every override; the role that forced one cannot"),
    by: by(),
    limit: withDefault(integer("Show at most this many findings of each kind; 0 shows all"), 10),
  },
  async run({ subjects = [], staleDays, limit, by, ...input }, context) {
    if (subjects.length > 0 && !input.accept) throw usageError("audit", `"${subjects[0]}" needs --accept`);
    const team = await context.team();
    const replay = input.replay ? { signal: context.io.interrupted(), progress: context.io.progress } : undefined;
    if (input.accept) {
      const findings = subjects.every(isOverrideId) ? [] : (await audit(team, { staleDays, replay })).findings;
      return team.write(team.identity({ by }), (draft) => accept(draft, subjects, findings));
    }
    const { findings, checked } = await audit(team, { staleDays, replay });
    const notes = findings.filter(({ kind }) => FINDING_KINDS[kind] === "note").length;
    const shown = [...Map.groupBy(findings, ({ kind }) => kind).values()]
      .flatMap((same) => same.slice(0, limit || undefined))
      .map((one) => ({ ...one, level: FINDING_KINDS[one.kind], message: cut(one.message, MESSAGE_CHARS) }));
    return {
      problems: findings.length - notes,
      notes,
      findings: shown,
      omitted: findings.length - shown.length,
      checked,
    };
  },
  text(result, { replay }) {
    if ("accepted" in result) return acceptanceLines(result);
    const { problems, notes, findings, omitted, checked } = result;
    const covered = `${plural(checked.records, "record")}, ${plural(checked.artifacts, "artifact")}, ` +
      `${plural(checked.anchors, "anchor")}${replay ? `, ${plural(checked.replayed, "command")} replayed` : ""}`;
    const verdict = problems > 0 ? paint("red", plural(problems, "problem")) : paint("green", "clean");
    return [
      ...findings.map(({ level, kind, subject, message }) =>
        `${level === "note" ? paint("dim", "note") : paint("red", "problem")} [${kind}] ${subject}: ${message}`
      ),
      omittedNote(omitted),
      findings.some(({ kind }) => kind === "override") && "To accept the overrides: teamwork audit --accept",
      findings.some(({ level }) => level === "fact") &&
      `The user can accept what cannot be undone: teamwork audit --accept KIND|SUBJECT${replay ? " --replay" : ""}`,
      `${verdict}${notes > 0 ? `, ${plural(notes, "note")}` : ""} (${covered})`,
    ];
  },
  exitCode: (result) => ("accepted" in result ? result.left.length : result.problems) > 0 ? EXIT.error : EXIT.ok,
});
