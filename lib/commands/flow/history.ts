import { defineCommand } from "../_core/command.ts";
import { limit } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";
import { flowInput, readFlow, STAGED, stageInput } from "./_flow.ts";
import { hanging } from "./_show.ts";
import { requireStage, STAGE_LOGS } from "./_stage.ts";

export default defineCommand({
  summary: "Show a stage's log lines and all that happened to it",
  examples: ["teamwork flow history my-api code-agent"],
  args: ["flow", "stage"],
  input: { flow: flowInput(), stage: stageInput(), limit: limit(50) },
  run: ({ flow, stage, limit }, context) =>
    readFlow(context, flow, STAGED, (state) => {
      const { ref } = requireStage(state, stage);
      const lines = state.list(STAGE_LOGS, { task: ref }).values();
      const all = state.events({ target: ref }).filter(({ action }) => action !== "flow.stage")
        .map(({ ts, actor, action, detail }) => {
          const told = action === "flow.update" ? detail : `${action}: ${detail}`;
          return { time: ts, by: actor, event: action === "flow.log" ? lines.next().value!.text : told };
        });
      const logs = all.slice(-limit);
      return { stage, logs, omitted: all.length - logs.length };
    }),
  text: ({ stage, logs, omitted }) => [
    `📜 History of ${stage}`,
    omittedNote(omitted),
    ...logs.flatMap(({ time, by, event }) => hanging(`  [${time.slice(0, 19)}Z] ${by}: `, event)),
  ],
});
