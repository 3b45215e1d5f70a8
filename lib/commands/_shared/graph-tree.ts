import { SEE_ALSO, treeRows } from "../../engine/task-drawing.ts";
import type { TaskGraph } from "../../engine/task-graph.ts";
import { cut, plural } from "../../engine/text.ts";
import { type Lines, paint, paintState } from "../_core/lines.ts";

/** The graph as a tree, with a star on each task of the critical path. */
export function graphTree({ tasks, criticalPath, criticalPathLength }: TaskGraph): Lines {
  const critical = new Set(criticalPath);
  const rows = treeRows(tasks).map(({ branch, node: { ref, key, title, status }, seeAlso }) => {
    if (seeAlso) return branch + paint("dim", `${key ?? ref} ${SEE_ALSO[seeAlso]}`);
    const star = critical.has(ref) ? `${paint("red", "*")} ` : "";
    return `${branch}${star}${key ? `${paint("bold", key)} ` : ""}${ref} [${paintState(status)}] ${cut(title, 60)}`;
  });
  return [...rows, criticalPathLength > 0 && `* critical path: ${plural(criticalPathLength, "open task")}`];
}
