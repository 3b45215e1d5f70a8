import { DECISION_KINDS, DECISIONS } from "../../engine/decision.ts";
import { defineCommand } from "../_core/command.ts";
import { choice, flag, limit, optional } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";
import { clippedFields, labelled } from "../_shared/labelled.ts";

export default defineCommand({
  summary: "List decisions, newest first",
  examples: ["teamwork decision list --kind technical"],
  input: {
    kind: optional(choice(DECISION_KINDS, "Only this kind")),
    limit: limit(20),
    full: flag("Print every field whole"),
  },
  async run({ kind, limit, full }, context) {
    return (await context.team()).read((state) => {
      const newest = state.list(DECISIONS, { order: "newest", limit: kind ? 0 : limit });
      const matches = newest.filter((decision) => decision.kind === (kind ?? decision.kind));
      const decisions = clippedFields(matches.slice(0, limit || undefined), full);
      return { decisions, omitted: (kind ? matches.length : state.count(DECISIONS)) - decisions.length };
    });
  },
  text: ({ decisions, omitted }, { full }) => [
    decisions.length === 0 && "no decisions",
    ...decisions.flatMap(({ id, kind, status, agent, title, decision, evidence, ...rest }) => {
      const { why, context, options, falsify, consequences, deciders, task, rev } = rest;
      const detail = full ? { why, context, options, falsify, consequences, deciders, task, rev } : {};
      return [
        `${id} (${kind}, ${status}, by ${agent}) ${title}`,
        ...labelled({ decision: decision === title ? null : decision, evidence, ...detail }),
      ];
    }),
    omittedNote(omitted),
  ],
});
