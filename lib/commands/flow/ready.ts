import { TASKS } from "../../engine/task.ts";
import { plural } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { flag } from "../_core/fields.ts";
import { dispatchLines, dispatchOf } from "./_dispatch.ts";
import { flowInput, readFlow } from "./_flow.ts";

export default defineCommand({
  summary: "List every task of a DAG flow that can be dispatched now",
  details: "With --json, each task has depOutputs: the outputs of the tasks that it waited for.",
  examples: ["teamwork flow ready my-feature --json"],
  args: ["flow"],
  input: { flow: flowInput(), full: flag("Show long descriptions and outputs whole") },
  run: ({ flow }, context) =>
    readFlow(context, flow, ["dag"], (state, flow) => {
      return state.list(TASKS, { ready: true }).map((task) => dispatchOf(state, flow, task));
    }),
  text: (ready, { flow, full }) =>
    ready.length === 0 ? [`No task is ready. See why with: teamwork flow status ${flow}`] : [
      `🟢 Ready to dispatch (${plural(ready.length, "task")}):`,
      ...ready.flatMap((task) => [`  📌 ${task.stage} → agent: ${task.agent}`, ...dispatchLines(task, full)]),
    ],
});
