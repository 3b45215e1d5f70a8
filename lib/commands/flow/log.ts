import { put } from "../../engine/state.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { text } from "../_core/fields.ts";
import { flowInput, STAGED, stageInput, writeFlow } from "./_flow.ts";
import { requireStage, STAGE_LOGS } from "./_stage.ts";

export default defineCommand({
  summary: "Add a line to a stage's history",
  examples: ['teamwork flow log my-api code-agent "Two of three endpoints work"'],
  args: ["flow", "stage", "message"],
  input: { flow: flowInput(), stage: stageInput(), message: text("What happened") },
  run({ flow, stage, message }, context) {
    if (message.trim() === "") throw usageError("flow log", "MESSAGE is empty");
    return writeFlow(context, flow, STAGED, (draft) => {
      const { ref } = requireStage(draft, stage);
      const line = put(STAGE_LOGS, draft.nextId(STAGE_LOGS, "L"), { task: ref, text: message });
      draft.record({ action: "flow.log", target: ref, detail: message }, line);
      return { stage, time: draft.now, event: message };
    });
  },
  text: ({ stage }) => [`📝 Logged for ${stage}`],
});
