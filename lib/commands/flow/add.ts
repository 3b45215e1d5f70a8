import { Refusal } from "../../engine/refusal.ts";
import { defineCommand } from "../_core/command.ts";
import { list, optional, text, withDefault } from "../_core/fields.ts";
import { flowInput, writeFlow } from "./_flow.ts";
import { addStage, findStage, stageOf } from "./_stage.ts";

export default defineCommand({
  summary: "Add a task to a DAG flow",
  examples: ['teamwork flow add my-feature implement -a code-agent -d design,scaffold --desc "Implement the API"'],
  args: ["flow", "taskId"],
  short: { a: "agent", d: "depends" },
  input: {
    flow: flowInput(),
    taskId: text("The task's name"),
    agent: optional(text("Who does it; by default, an agent named after the task")),
    depends: withDefault(list("The tasks to wait for, which must exist"), []),
    desc: withDefault(text("What to do"), ""),
  },
  run: ({ flow, taskId, agent = taskId, depends, desc }, context) =>
    writeFlow(context, flow, ["dag"], (draft, flow) => {
      if (findStage(draft, taskId)) {
        throw new Refusal("duplicate-key", `task '${taskId}' already exists`, "Choose another name.");
      }
      if (depends.includes(taskId)) {
        throw new Refusal("dependency-cycle", `the dependencies form a cycle: ${taskId} -> ${taskId}`, "Remove it.");
      }
      const deps = depends.map((name) => {
        const ref = findStage(draft, name)?.ref;
        if (ref) return ref;
        throw new Refusal("unknown-dependency", `dependency '${name}' not found`, "Add that task first.");
      });
      return stageOf(draft, addStage(draft, flow, { key: taskId, agent, body: desc, deps }));
    }),
  text: ({ stage, agent, dependsOn }) => [
    `✅ Added ${stage} → agent: ${agent}${dependsOn.length > 0 ? ` (depends on: ${dependsOn.join(", ")})` : ""}`,
  ],
});
