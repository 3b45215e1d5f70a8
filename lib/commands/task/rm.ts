import { removeTask } from "../../engine/task-edit.ts";
import { resolveTask } from "../../engine/task-handle.ts";
import { defineCommand } from "../_core/command.ts";
import { by, force, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Remove a task of your own role",
  details: "Its branch stays, and its id is never used again.",
  examples: ["teamwork task rm developer T-0002"],
  args: ["agent", "handle"],
  input: {
    agent: text("The role whose queue has the task"),
    handle: text("The task's id, key or title"),
    by: by(),
    force: force(),
  },
  async run({ agent, handle, by, force }, context) {
    const team = await context.team();
    return team.write(team.identity({ by, agent }), (draft) => {
      const task = resolveTask(draft, handle, agent);
      removeTask(draft, task, force);
      return { task };
    });
  },
  text: ({ task }) => [`removed ${task.ref} ${task.title}`],
});
