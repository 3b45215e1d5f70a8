import { defineCommand } from "../_core/command.ts";
import { flag } from "../_core/fields.ts";
import { dispatchLines, dispatchOf } from "./_dispatch.ts";
import { flowInput, readFlow } from "./_flow.ts";
import { currentStage } from "./_stage.ts";

export default defineCommand({
  summary: "Show the stage of a linear flow whose turn it is",
  examples: ["teamwork flow next my-api --json"],
  args: ["flow"],
  input: { flow: flowInput(), full: flag("Show long descriptions and outputs whole") },
  run: ({ flow }, context) =>
    readFlow(context, flow, ["linear"], (state, flow) => {
      const task = currentStage(state);
      return task ? dispatchOf(state, flow, task) : { stage: null, status: "completed" as const };
    }),
  text(next, { flow, full }) {
    if (next.stage === null) return ["🎉 All stages are completed."];
    if (next.status === "failed") {
      return [
        `❌ ${next.stage} failed, and blocks the pipeline. Retry it with: teamwork flow reset ${flow} ${next.stage}`,
      ];
    }
    return [`▶️  Next stage: ${next.stage}`, `     Status: ${next.status}`, ...dispatchLines(next, full)];
  },
});
