import { editTask } from "../../engine/task-edit.ts";
import { defineCommand } from "../_core/command.ts";
import { text } from "../_core/fields.ts";
import { flowInput, STAGED, stageInput, writeFlow } from "./_flow.ts";
import { requireStage, stageOf, stageTitle } from "./_stage.ts";

export default defineCommand({
  summary: "Say what a stage is to do",
  examples: ['teamwork flow assign my-api code-agent "Implement GET and POST /items"'],
  args: ["flow", "stage", "description"],
  input: { flow: flowInput(), stage: stageInput(), description: text("What to do") },
  run: ({ flow, stage, description: body }, context) =>
    writeFlow(context, flow, STAGED, (draft) => {
      return stageOf(draft, editTask(draft, requireStage(draft, stage), { title: stageTitle(stage, body), body }));
    }),
  text: ({ stage }) => [`✅ Assigned a task to ${stage}`],
});
