import { dotLines, mermaidLines } from "../engine/task-drawing.ts";
import { taskGraph } from "../engine/task-graph.ts";
import { defineCommand } from "./_core/command.ts";
import { choice, limit, withDefault } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";
import { graphTree } from "./_shared/graph-tree.ts";

export default defineCommand({
  summary: "Draw the tasks and their dependencies, with the critical path marked",
  details: "The critical path is the longest chain of open tasks. Past --limit, open tasks are drawn first.",
  examples: ["teamwork graph", "teamwork graph --format mermaid --limit 0"],
  input: {
    format: withDefault(choice(["tree", "mermaid", "dot"], "What to draw it as"), "tree"),
    limit: limit(100),
  },
  run: async ({ limit }, context) => (await context.team()).read((state) => taskGraph(state, limit)),
  text(graph, { format }) {
    const note = omittedNote(graph.omitted);
    if (format === "mermaid") return [...mermaidLines(graph.tasks, graph.criticalPath), note && `%% ${note}`];
    if (format === "dot") return [...dotLines(graph.tasks, graph.criticalPath), note && `// ${note}`];
    return graph.tasks.length > 0 ? [...graphTree(graph), note] : ["No tasks. Add some with: teamwork plan apply FILE"];
  },
});
