import { prerequisitesOf } from "../../engine/prerequisites.ts";
import type { State } from "../../engine/state.ts";
import type { Task } from "../../engine/task.ts";
import type { Lines } from "../_core/lines.ts";
import type { Flow } from "./_flow.ts";
import { hanging } from "./_show.ts";
import { type Stage, stageName, stageOf } from "./_stage.ts";

/** All that an agent needs to take a stage on. */
export interface Dispatch extends Stage {
  taskId: string;
  /** The outputs of the stages before it, by name. Those that have none are left out. */
  depOutputs: Record<string, string>;
  workspace: string | null;
}

/** Describes a task for whoever hands it to its agent. */
export function dispatchOf(state: State, flow: Flow, task: Task): Dispatch {
  const outputs = prerequisitesOf(state, task).filter(({ result }) => result !== "");
  return {
    taskId: stageName(task),
    ...stageOf(state, task),
    depOutputs: Object.fromEntries(outputs.map((earlier) => [stageName(earlier), earlier.result])),
    workspace: flow.workspace,
  };
}

/** What stands under a stage that is to be dispatched. */
export function dispatchLines({ task, depOutputs, workspace }: Dispatch, full: boolean): Lines {
  return [
    ...hanging("     Task: ", task, full),
    workspace && `     Workspace: ${workspace}`,
    ...Object.entries(depOutputs).flatMap(([name, output]) => hanging(`     From ${name}: `, output, full)),
  ];
}
