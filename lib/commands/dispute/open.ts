import { openDispute } from "../../engine/dispute-steps.ts";
import { defineCommand } from "../_core/command.ts";
import { by, optional, text } from "../_core/fields.ts";
import { seated, standing } from "./_show.ts";

export default defineCommand({
  summary: "Challenge a design or a decision",
  details: "The team cannot stop until it is resolved.",
  examples: ['teamwork dispute open --by tester --against architect --topic "Cache key" --evidence "two ids collide"'],
  input: {
    against: text("Whose design or decision it is"),
    topic: text("One line that says what is disputed"),
    evidence: optional(text("The counter-evidence, which is the first round")),
    position: optional(text("What should be done instead")),
    task: optional(text("The task that it concerns")),
    by: by(),
  },
  async run({ by, ...input }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => ({ dispute: seated(draft, openDispute(draft, input)) }));
  },
  text: ({ dispute }) => [
    ...standing(dispute),
    dispute.round === 0
      ? `It has no evidence yet: teamwork dispute round ${dispute.id} --message EVIDENCE`
      : `Next: teamwork dispute round ${dispute.id} --by ${dispute.against} --message ANSWER`,
  ],
});
