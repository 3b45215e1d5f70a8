import { SEE_ALSO, treeRows } from "../../engine/task-drawing.ts";
import { TASKS } from "../../engine/task.ts";
import { defineCommand } from "../_core/command.ts";
import { limit } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";
import { FLOW_MODES, flowInput, progressOf, readFlow } from "./_flow.ts";
import { ICONS, progressLines } from "./_show.ts";
import { stageOf } from "./_stage.ts";

export default defineCommand({
  summary: "Draw a flow's stages as a dependency tree",
  details: "For Mermaid, DOT and the critical path, use: teamwork graph --team NAME",
  examples: ["teamwork flow graph my-feature"],
  args: ["flow"],
  input: { flow: flowInput(), limit: limit(100) },
  run: ({ flow, limit }, context) =>
    readFlow(context, flow, FLOW_MODES, (state, { name }) => {
      const stages = state.list(TASKS, { limit }).map((task) => {
        const { stage, agent, status, dependsOn } = stageOf(state, task);
        return { stage, agent, status, dependsOn };
      });
      const progress = progressOf(state);
      return { project: name, stages, progress, omitted: progress.total - stages.length };
    }),
  text: ({ project, stages, progress, omitted }) => [
    `📋 ${project} — DAG Graph`,
    "",
    ...treeRows(stages.map((stage) => ({ ...stage, ref: stage.stage, after: stage.dependsOn })))
      .map(({ branch, node: { stage, agent, status }, seeAlso }) =>
        `${branch}${ICONS[status]} ${stage} ${seeAlso ? SEE_ALSO[seeAlso] : `[${agent}]`}`
      ),
    omittedNote(omitted),
    ...progressLines(progress),
  ],
});
