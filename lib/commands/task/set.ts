import { editTask } from "../../engine/task-edit.ts";
import { resolveTask } from "../../engine/task-handle.ts";
import { PRIORITIES, STATUSES } from "../../engine/task.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { by, choice, force, list, optional, text } from "../_core/fields.ts";
import { taskRow } from "./_show.ts";

export default defineCommand({
  summary: "Change a task's status, priority, title or dependencies",
  details: "review needs a passed self-check. done also needs evidence, a passed review and a landed branch. " +
    "A closed gate exits 2. Unblocking a task gives it its attempts back.",
  examples: ["teamwork task set developer T-0001 --priority P0", "teamwork task set developer T-0001 --status todo"],
  args: ["agent", "handle"],
  input: {
    agent: text("The role whose queue has the task"),
    handle: text("The task's id, key or title"),
    status: optional(choice(STATUSES, "The new status")),
    priority: optional(choice(PRIORITIES, "The new priority")),
    title: optional(text("The new title")),
    body: optional(text("The new details")),
    deps: optional(list("The tasks to wait for; an empty list clears them")),
    check: optional(text("Its own check; an empty command removes it. Not for its authors to change")),
    owns: optional(list("Globs of the only paths that it may change. Not for its authors to change")),
    claimedBy: optional(text("Who holds it; an empty name clears the claim")),
    evidence: optional(text("What shows that it is done")),
    force: force(),
    by: by(),
  },
  async run({ agent, handle, by, ...edit }, context) {
    if (Object.values(edit).every((value) => value === undefined)) throw usageError("task set", "nothing to change");
    const team = await context.team();
    return team.write(team.identity({ by, agent }), (draft) => ({
      task: editTask(draft, resolveTask(draft, handle, agent), edit),
    }));
  },
  text: ({ task }) => [taskRow(task)],
});
