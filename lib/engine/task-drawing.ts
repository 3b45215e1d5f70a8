import { collapse, cut } from "./text.ts";

/** A task as a drawing shows it. */
export interface GraphNode {
  ref: string;
  key: string | null;
  title: string;
  status: string;
  /** The refs of its prerequisites. Those that are not drawn are ignored. */
  after: string[];
}

/** One line of a tree. A task is drawn in full once; `seeAlso` says where, when this line is not that place. */
export interface TreeRow<T> {
  branch: string;
  node: T;
  seeAlso: "above" | "below" | null;
}

/** A longer chain starts again at the margin, so that lines stay short. */
const DEEPEST = 12;

/** The tasks as a tree in which each stands under its prerequisites. It has one row per root and per dependency. */
export function treeRows<T extends Pick<GraphNode, "ref" | "after">>(nodes: readonly T[]): TreeRow<T>[] {
  const children = new Map(nodes.map((node): [string, T[]] => [node.ref, []]));
  for (const node of nodes) for (const ref of node.after) children.get(ref)?.push(node);
  const roots = nodes.filter((node) => !node.after.some((ref) => children.has(ref)));
  const places = new Map<string, "above" | "below">();
  const rows: TreeRow<T>[] = [];
  const under = (siblings: T[], indent: string): { node: T; indent: string; isLast: boolean }[] =>
    siblings.map((node, index) => ({ node, indent, isLast: index === siblings.length - 1 })).reverse();
  for (let level = roots; level.length > 0;) {
    const postponed: T[] = [];
    for (const stack = under(level, ""); stack.length > 0;) {
      const { node, indent, isLast } = stack.pop()!;
      const next = children.get(node.ref)!;
      if (!places.has(node.ref) && next.length > 0 && indent.length >= DEEPEST * 3) {
        places.set(node.ref, "below");
        postponed.push(node);
      }
      const seeAlso = indent === "" ? null : places.get(node.ref) ?? null;
      rows.push({ branch: indent + (isLast ? "└─ " : "├─ "), node, seeAlso });
      if (seeAlso) continue;
      places.set(node.ref, "above");
      for (const child of under(next, indent + (isLast ? "   " : "│  "))) stack.push(child);
    }
    level = postponed;
  }
  return rows;
}

/** How a tree points to the place where a task is drawn in full. */
export const SEE_ALSO = { above: "(↑ see above)", below: "(↓ see below)" } as const;

interface Diagram {
  boxes: { id: string; label: string; isCritical: boolean }[];
  arrows: { from: string; to: string; isCritical: boolean }[];
}

function diagram(nodes: readonly GraphNode[], criticalPath: readonly string[]): Diagram {
  const ids = new Map(nodes.map(({ ref }, index) => [ref, `t${index + 1}`]));
  const rank = new Map(criticalPath.map((ref, index) => [ref, index]));
  return {
    boxes: nodes.map(({ ref, key, title, status }) => ({
      id: ids.get(ref)!,
      label: `${key ?? ref}: ${cut(collapse(title), 60)} (${status})`,
      isCritical: rank.has(ref),
    })),
    arrows: nodes.flatMap(({ ref, after }) =>
      after.filter((from) => ids.has(from)).map((from) => ({
        from: ids.get(from)!,
        to: ids.get(ref)!,
        isCritical: rank.has(from) && rank.get(from)! + 1 === rank.get(ref),
      }))
    ),
  };
}

/** The graph as a Mermaid flowchart, with the critical path in thick lines. */
export function mermaidLines(nodes: readonly GraphNode[], criticalPath: readonly string[]): string[] {
  const { boxes, arrows } = diagram(nodes, criticalPath);
  const escape = (label: string): string => label.replace(/["#$%&*;<>[-^`{-~]/g, (mark) => `#${mark.charCodeAt(0)};`);
  return [
    "flowchart TD",
    ...boxes.map(({ id, label, isCritical }) => `  ${id}["${escape(label)}"]${isCritical ? ":::critical" : ""}`),
    ...arrows.map(({ from, to, isCritical }) => `  ${from} ${isCritical ? "==>" : "-->"} ${to}`),
    "  classDef critical stroke:#d33,stroke-width:3px",
  ];
}

/** The graph in Graphviz's DOT, with the critical path in thick lines. */
export function dotLines(nodes: readonly GraphNode[], criticalPath: readonly string[]): string[] {
  const { boxes, arrows } = diagram(nodes, criticalPath);
  const escape = (label: string): string => label.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;");
  const critical = "color=red, penwidth=3";
  return [
    "digraph tasks {",
    "  node [shape=box];",
    ...boxes.map(({ id, label, isCritical }) =>
      `  ${id} [label="${escape(label)}"${isCritical ? `, ${critical}` : ""}];`
    ),
    ...arrows.map(({ from, to, isCritical }) => `  ${from} -> ${to}${isCritical ? ` [${critical}]` : ""};`),
    "}",
  ];
}
