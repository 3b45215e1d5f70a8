import { TASKS } from "../../engine/task.ts";
import { sample } from "../../engine/text.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { flag, optional } from "../_core/fields.ts";
import { flowInput, STAGED, stageInput, writeFlow } from "./_flow.ts";
import { mendPipeline, moveStage, requireStage, stageName } from "./_stage.ts";

export default defineCommand({
  summary: "Set a stage, or all of them, back to pending",
  details: "Its output is cleared. Its description and its history stay.",
  examples: ["teamwork flow reset my-api test-agent", "teamwork flow reset my-api --all"],
  args: ["flow", "stage"],
  short: { a: "all" },
  input: { flow: flowInput(), stage: optional(stageInput()), all: flag("Every stage") },
  run({ flow, stage, all }, context) {
    if (all === (stage !== undefined)) throw usageError("flow reset", "give either STAGE or --all");
    return writeFlow(context, flow, STAGED, (draft, { mode }) => {
      const tasks = stage === undefined ? draft.list(TASKS) : [requireStage(draft, stage)];
      for (const task of tasks) moveStage(draft, task, "pending", { result: "" });
      if (mode === "linear") mendPipeline(draft);
      return { reset: tasks.map(stageName) };
    });
  },
  text: ({ reset }) => [`🔄 Reset to pending: ${sample(reset) || "nothing"}`],
});
