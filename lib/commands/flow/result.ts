import { changeTask } from "../../engine/task.ts";
import { defineCommand } from "../_core/command.ts";
import { text } from "../_core/fields.ts";
import { flowInput, STAGED, stageInput, writeFlow } from "./_flow.ts";
import { refuseOthersStage, requireStage, stageOf } from "./_stage.ts";

export default defineCommand({
  summary: "Save a stage's output, which its dependants receive",
  examples: ['teamwork flow result my-api code-agent "Created app.py with 3 endpoints"'],
  args: ["flow", "stage", "output"],
  input: { flow: flowInput(), stage: stageInput(), output: text("What the stage produced") },
  run: ({ flow, stage, output }, context) =>
    writeFlow(context, flow, STAGED, (draft) => {
      const task = requireStage(draft, stage);
      refuseOthersStage(draft, task);
      return stageOf(draft, changeTask(draft, task, { action: "flow.result", detail: output }, { result: output }));
    }),
  text: ({ stage }) => [`✅ Saved the output of ${stage}`],
});
