import { TASKS } from "../../engine/task.ts";
import { teamRecord } from "../../engine/team.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, limit } from "../_core/fields.ts";
import { omittedNote } from "../_core/lines.ts";
import { roundsOf } from "./_debate.ts";
import { FLOW_MODES, flowInput, flowStatus, progressOf, readFlow } from "./_flow.ts";
import { hanging, ICONS, progressLines } from "./_show.ts";
import { currentStage, stageName, stageOf } from "./_stage.ts";

export default defineCommand({
  summary: "Show a flow's stages and progress",
  examples: ["teamwork flow status my-api"],
  args: ["flow"],
  input: { flow: flowInput(), limit: limit(100), full: flag("Show long descriptions and outputs whole") },
  run: ({ flow, limit }, context) =>
    readFlow(context, flow, FLOW_MODES, (state, flow) => {
      const stages = state.list(TASKS, { limit }).map((task) => stageOf(state, task));
      const current = flow.mode === "linear" && currentStage(state);
      const progress = progressOf(state);
      return {
        project: flow.name,
        goal: teamRecord(state).goal,
        status: flowStatus(state),
        mode: flow.mode,
        workspace: flow.workspace,
        pipeline: flow.mode === "linear" ? stages.map(({ stage }) => stage) : [],
        currentStage: current ? stageName(current) : null,
        stages: Object.fromEntries(stages.map((stage) => [stage.stage, stage])),
        order: stages.map(({ stage }) => stage),
        debaters: Object.fromEntries(flow.debaters.map(({ name, role }) => [name, { role }])),
        rounds: roundsOf(state, flow),
        progress,
        omitted: progress.total - stages.length,
      };
    }),
  text: (flow, { full }) => [
    `📋 Project: ${flow.project}`,
    ...hanging("🎯 Goal: ", flow.goal, full),
    `📊 Status: ${flow.status}  |  Mode: ${flow.mode}`,
    flow.workspace && `📁 Workspace: ${flow.workspace}`,
    flow.currentStage && `▶️  Current: ${flow.currentStage}`,
    ...Object.entries(flow.debaters).map(([name, { role }]) => `🗣️  ${name}${role && `: ${role}`}`),
    ...flow.rounds.map(({ round, type, status }) => `Round ${round} (${type}): ${status}`),
    "",
    ...flow.order.map((name) => flow.stages[name]).flatMap(({ stage, agent, status, task, output, dependsOn }) => [
      `  ${ICONS[status]} ${stage}: ${status}${flow.mode === "dag" ? ` [${agent}]` : ""}`,
      flow.mode === "dag" && dependsOn.length > 0 && `     After: ${dependsOn.join(", ")}`,
      ...hanging("     Task: ", flow.mode === "debate" ? "" : task, full),
      ...hanging("     Output: ", output, full),
    ]),
    omittedNote(flow.omitted),
    ...progressLines(flow.progress),
  ],
});
