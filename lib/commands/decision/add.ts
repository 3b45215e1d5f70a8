import { addDecision } from "../../engine/decision-add.ts";
import { DECISION_KINDS, DECISION_STATUSES } from "../../engine/decision.ts";
import { defineCommand } from "../_core/command.ts";
import { by, choice, force, optional, text, withDefault } from "../_core/fields.ts";

export default defineCommand({
  summary: "Record a decision and its evidence",
  details: "Without --evidence it is refused. The kinds governance, redline and tribunal need a seat on the tribunal.",
  examples: ['teamwork decision add --by architect --decision "Use SQLite" --evidence "bench.md: 4 ms against 31 ms"'],
  input: {
    decision: text("What was decided"),
    evidence: optional(text("What supports it")),
    kind: withDefault(choice(DECISION_KINDS, "What it is about"), "technical"),
    status: withDefault(choice(DECISION_STATUSES, "How it stands"), "accepted"),
    title: optional(text("One line; by default, how the decision begins")),
    why: optional(text("The reasoning")),
    context: optional(text("What made it necessary")),
    options: optional(text("What else was considered")),
    falsify: optional(text("What would prove it wrong")),
    consequences: optional(text("What follows from it")),
    task: optional(text("The task that it belongs to")),
    rev: optional(text("The revision at which it was made")),
    force: force(),
    by: by(),
  },
  async run({ by, force, ...input }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => ({ decision: addDecision(draft, input, force) }));
  },
  text: ({ decision: { id, kind, status, title } }) => [`recorded ${id} (${kind}, ${status}) ${title}`],
});
