import { boundMessage } from "../engine/bounds.ts";
import { sendMessage } from "../engine/message.ts";
import { changeTask, TASKS } from "../engine/task.ts";
import { defineCommand } from "./_core/command.ts";
import { by, text } from "./_core/fields.ts";

export default defineCommand({
  summary: "Report the result of your work; it is still checked before it counts as done",
  details: "For a launched agent at work on a task, this becomes the task's result in place of its final message. " +
    "Otherwise it goes to the user's inbox.",
  examples: ['teamwork report "The parser is in src/parse.ts" --by developer'],
  args: ["text"],
  input: { text: text("What you did or found"), by: by() },
  async run({ text, by }, context) {
    const team = await context.team();
    const ref = team.host.env.TEAMWORK_TASK ?? "";
    return team.write(team.identity({ by }), (draft) => {
      const task = draft.get(TASKS, ref);
      if (task?.status !== "doing" || task.claimedBy !== draft.actor.name) {
        return { to: sendMessage(draft, "user", text).agent };
      }
      return {
        to: changeTask(draft, task, { action: "task.report", detail: text }, { result: boundMessage(text) }).ref,
      };
    });
  },
  text: ({ to }) => [`reported to ${to}`],
});
