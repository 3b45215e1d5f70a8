import { refuseLaunched } from "../../engine/actor.ts";
import { Refusal } from "../../engine/refusal.ts";
import { releaseTask } from "../../engine/task-claim.ts";
import { resolveTask } from "../../engine/task-handle.ts";
import { requireLine } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Take a task back from an owner that went silent",
  details: "The task returns to its queue and keeps its branch.",
  examples: ['teamwork task reclaim developer T-0001 --as developer --reason "no commit for a day"'],
  args: ["agent", "handle"],
  input: {
    agent: text("The role whose queue has the task"),
    handle: text("The task's id, key or title"),
    as: optional(text("Who takes it back: an agent of that role, or user")),
    reason: text("Why"),
  },
  async run({ agent, handle, as, reason }, context) {
    const team = await context.team();
    return team.write(team.identity({ by: as, agent }), (draft) => {
      refuseLaunched(draft.actor, "reclaim a task");
      const task = resolveTask(draft, handle, agent);
      if (![task.role, "user"].includes(draft.actor.role)) {
        const message = `${draft.actor.name} cannot reclaim a task of the ${task.role} queue`;
        throw new Refusal("wrong-role", message, `Use --as with a ${task.role}, or --as user.`);
      }
      return { task: releaseTask(draft, task, requireLine(reason, "the reason")) };
    });
  },
  text: ({ task }) => [`${task.ref} is back in the queue${task.branch ? `, with its branch ${task.branch}` : ""}`],
});
