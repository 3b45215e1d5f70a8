import { Refusal } from "./refusal.ts";
import type { State } from "./state.ts";
import { TASKS } from "./task.ts";
import { sample } from "./text.ts";

/** Refuses if a cycle can be reached from any start. Visits each node once, on no call stack. */
export function refuseCycles(starts: Iterable<string>, prerequisites: (node: string) => readonly string[]): void {
  const finished = new Set<string>();
  const path = new Set<string>();
  const stack: { node: string; rest: string[] }[] = [];
  const enter = (node: string): void => {
    if (path.has(node)) {
      const nodes = [...path];
      const cycle = sample([...nodes.slice(nodes.indexOf(node)), node], 12).replaceAll(", ", " -> ");
      throw new Refusal("dependency-cycle", `the dependencies form a cycle: ${cycle}`, "Remove one of them.");
    }
    if (finished.has(node)) return;
    path.add(node);
    stack.push({ node, rest: [...prerequisites(node)] });
  };
  for (const start of starts) {
    enter(start);
    while (stack.length > 0) {
      const { node, rest } = stack[stack.length - 1];
      if (rest.length > 0) {
        enter(rest.pop()!);
      } else {
        stack.pop();
        path.delete(node);
        finished.add(node);
      }
    }
  }
}

/** Refuses if the stored dependencies of these tasks lead into a cycle. */
export function refuseTaskCycles(state: State, refs: Iterable<string>): void {
  refuseCycles(refs, (ref) => state.get(TASKS, ref)?.deps.map((dep) => dep.task) ?? []);
}
