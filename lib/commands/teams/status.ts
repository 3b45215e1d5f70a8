import { bounded } from "../../engine/bounds.ts";
import { openQuestions } from "../../engine/message.ts";
import { addSpend, describeSpend, UNKNOWN_SPEND } from "../../engine/run.ts";
import { clip, plural } from "../../engine/text.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { limit, optional, text } from "../_core/fields.ts";
import { omittedNote, paint } from "../_core/lines.ts";
import { openNamed, TEAM_FIELD } from "./_team.ts";
import { teammateRows, teammatesOf } from "./_teammates.ts";

export default defineCommand({
  summary: "Show how each teammate stands",
  details: "The output stays the same while nothing changes. Pass its `updated` to --since to get only what has.",
  examples: ["teamwork teams status my-feature", "teamwork teams status my-feature --since 2026-04-24T09:00:00-07:00"],
  args: ["team"],
  input: {
    team: TEAM_FIELD,
    since: optional(text("Show only the teammates that are active or have changed after this ISO 8601 time")),
    limit: limit(30),
  },
  async run({ team: name, since, limit }, context) {
    const after = since === undefined ? -Infinity : /^\d{4}-\d\d-\d\d/.test(since) ? Date.parse(since) : NaN;
    if (Number.isNaN(after)) throw usageError("teams status", `--since must be an ISO 8601 time, not "${since}"`);
    const team = await openNamed(context, name);
    const all = await teammatesOf(team);
    const news = all.filter(({ isActive, updated }) => isActive || Date.parse(updated ?? "1970-01-01") > after);
    const [teammates, omitted] = bounded(news, limit);
    const isDue = all.some(({ state, after }) => state === "pending" && after.length === 0);
    return {
      team: team.name,
      /** Nobody works, and nobody is ready to. */
      settled: !isDue && !all.some(({ isActive }) => isActive),
      total: all.length,
      completed: all.filter(({ state }) => state === "completed").length,
      spend: all.map(({ spend }) => spend).reduce(addSpend, UNKNOWN_SPEND),
      updated: all.flatMap(({ updated }) => updated ?? []).sort().at(-1) ?? null,
      questions: (await team.read(openQuestions)).map(({ from, text }) => ({ from, text: clip(text) })),
      teammates,
      omitted,
    };
  },
  text: ({ team, total, completed, spend, teammates, questions, omitted }) => [
    `${paint("bold", team)}: ${completed} of ${plural(total, "teammate")} completed, ${describeSpend(spend)}`,
    ...teammateRows(teammates),
    omittedNote(omitted),
    ...questions.map(({ from, text }) => `${paint("yellow", `${from} asks:`)} ${text}`),
  ],
});
