import { bounded } from "../../engine/bounds.ts";
import { skillCandidates } from "../../engine/team-skill-steps.ts";
import { plural } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { integer, limit, withDefault } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";

export default defineCommand({
  summary: "Find flows that are worth a skill",
  details: "It counts each role's tasks in review or done, by area and by tag.",
  examples: ["teamwork skill candidates --min-tasks 5"],
  input: { minTasks: withDefault(integer("How often a flow must have been repeated", 1), 3), limit: limit(20) },
  async run({ minTasks, limit }, context) {
    const all = await (await context.team()).read((state) => skillCandidates(state, minTasks));
    const [candidates, omitted] = bounded(all, limit);
    return { candidates, omitted };
  },
  text: ({ candidates, omitted }, { minTasks }) => [
    candidates.length === 0 && `no role has delivered ${plural(minTasks, "task")} in one area`,
    ...candidates.map(({ role, area, tasks }) => [role, area, plural(tasks, "task")]),
    omittedNote(omitted),
  ],
});
