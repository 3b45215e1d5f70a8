import { defineCommand } from "../_core/command.ts";
import { integer, optional, text, withDefault } from "../_core/fields.ts";
import { paint } from "../_core/lines.ts";
import { eventRow } from "../_shared/event-row.ts";

export default defineCommand({
  summary: "Show the latest ledger records",
  examples: ["teamwork ledger show --tail 10", "teamwork ledger show --action review"],
  input: {
    tail: withDefault(integer("Show the last so many; 0 shows all"), 40),
    action: optional(text("Only actions that start with this")),
    actor: optional(text("Only this actor's records")),
    target: optional(text("Only targets that contain this")),
  },
  async run({ tail, action, actor, target }, context) {
    return (await context.team()).read((state) => ({
      records: state.events({ limit: tail, actionPrefix: action, actor, targetContains: target }),
      total: state.head.n,
    }));
  },
  text: ({ records, total }, { tail }) => [
    ...records.map(eventRow),
    records.length < total &&
    paint("dim", `${records.length} of ${total} records${records.length === tail ? " (--tail 0 shows all)" : ""}`),
  ],
});
