import { unmetDependencies } from "../../engine/dependencies.ts";
import { TASKS } from "../../engine/task.ts";
import { defineCommand } from "../_core/command.ts";
import { choice } from "../_core/fields.ts";
import { flowInput, flowStatus, STAGED, stageInput, writeFlow } from "./_flow.ts";
import { ICONS } from "./_show.ts";
import {
  currentStage,
  mendPipeline,
  moveStage,
  requireStage,
  STAGE_STATUSES,
  stageName,
  stageStatus,
} from "./_stage.ts";

export default defineCommand({
  summary: "Change a stage's status",
  details: "done and skipped release the stage's dependants, and failed blocks only them. The change is recorded as " +
    "attested, so a task that has checks, a review or a landing is refused.",
  examples: ["teamwork flow update my-api code-agent done"],
  args: ["flow", "stage", "status"],
  input: { flow: flowInput(), stage: stageInput(), status: choice(STAGE_STATUSES, "The new status") },
  run: ({ flow, stage, status }, context) =>
    writeFlow(context, flow, STAGED, (draft, { mode }) => {
      const before = requireStage(draft, stage);
      const releases = moveStage(draft, before, status).status === "done" && before.status !== "done";
      if (mode === "linear") mendPipeline(draft);
      const next = mode === "linear" && releases && currentStage(draft);
      const unblocked = (releases ? draft.dependants(before.ref) : []).map((ref) => draft.get(TASKS, ref)!)
        .filter((task) => task.status === "todo" && unmetDependencies(draft, task).length === 0);
      return {
        stage: stageName(before),
        previous: stageStatus(before),
        status,
        next: next ? stageName(next) : null,
        unblocked: unblocked.map(stageName),
        projectStatus: flowStatus(draft),
      };
    }),
  text: ({ stage, previous, status, next, unblocked, projectStatus }) => [
    `${ICONS[status]} ${stage}: ${previous} → ${status}`,
    next ? `▶️  Next: ${next}` : unblocked.length > 0 && `🟢 Unblocked: ${unblocked.join(", ")}`,
    projectStatus === "completed" && "🎉 All stages are completed.",
    projectStatus === "blocked" && "The flow is blocked until a failed stage is reset or skipped.",
  ],
});
