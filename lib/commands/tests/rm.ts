import { removeTestRecord, resolveTestRecord } from "../../engine/test-records.ts";
import { defineCommand } from "../_core/command.ts";
import { by, force, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Remove a test record",
  details: "The user and the CEO may, and so may the layer's own role until it has worked on a task.",
  examples: ["teamwork tests rm TS-0001 --by ceo"],
  args: ["id"],
  input: { id: text("The record's id, or part of its layer/area"), force: force(), by: by() },
  async run({ id, force, by }, context) {
    const team = await context.team();
    return team.write(team.identity({ by }), (draft) => {
      const test = resolveTestRecord(draft, id);
      removeTestRecord(draft, test, force);
      return { test };
    });
  },
  text: ({ test: { id, key } }) => [`removed ${id} ${key}`],
});
