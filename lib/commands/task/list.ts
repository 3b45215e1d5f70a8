import { laneOf } from "../../engine/roster.ts";
import { STATUSES, SUMMARY_FIELDS, TASKS } from "../../engine/task.ts";
import { defineCommand } from "../_core/command.ts";
import { choice, flag, limit, optional, text } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";
import { taskRow } from "./_show.ts";

export default defineCommand({
  summary: "List tasks by priority",
  examples: ["teamwork task list developer", "teamwork task list --all --status blocked"],
  args: ["agent"],
  input: {
    agent: optional(text("The role whose queue to list; without it, every queue")),
    all: flag("List every queue"),
    status: optional(choice(STATUSES, "Only tasks in this status")),
    limit: limit(50),
  },
  async run({ agent, all, status, limit }, context) {
    return (await context.team()).read((state) => {
      const filter = { role: all || agent === undefined ? undefined : laneOf(state, agent), status };
      const tasks = state.pick(TASKS, SUMMARY_FIELDS, { ...filter, order: "priority", limit });
      return { tasks, omitted: state.count(TASKS, filter) - tasks.length };
    });
  },
  text: ({ tasks, omitted }) => tasks.length === 0 ? ["no tasks"] : [...tasks.map(taskRow), omittedNote(omitted)],
});
