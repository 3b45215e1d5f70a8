import { Graph, layout } from "@dagrejs/dagre";
import type { GraphNode } from "../../engine/task-drawing.ts";
import { type TaskGraph, taskGraph } from "../../engine/task-graph.ts";
import type { Team } from "../../store/team.ts";
import { ROOM, shortenAll } from "./shorten.ts";

const TASKS_SHOWN = 60;
/** Layout time grows steeply with the arrows, and more than this cannot be read anyway. */
const ARROWS_SHOWN = 150;
const BOX = { width: 216, height: 64 };

type Link = [from: string, to: string];

interface Point {
  x: number;
  y: number;
}

/** Where the boxes and arrows go. A box is given by its top left corner. */
interface Drawing {
  width: number;
  height: number;
  box: typeof BOX;
  corners: Record<string, Point>;
  arrows: { from: string; to: string; points: Point[] }[];
}

/** The dependency graph. A task with no arrow has no place in the drawing. */
export interface DrawnGraph extends TaskGraph, Drawing {
  omittedArrows: number;
}

function draw(links: readonly Link[]): Drawing {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 20, ranksep: 72, marginx: 4, marginy: 4 });
  for (const ref of links.flat()) graph.setNode(ref, { ...BOX });
  for (const [from, to] of links) graph.setEdge(from, to, {});
  if (links.length > 0) layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const corner = ({ x, y }: Point): Point => ({ x: x - BOX.width / 2, y: y - BOX.height / 2 });
  return {
    width,
    height,
    box: BOX,
    corners: Object.fromEntries(graph.nodes().map((ref) => [ref, corner(graph.node(ref))])),
    arrows: links.map(([from, to]) => ({ from, to, points: graph.edge(from, to).points })),
  };
}

/** Most changes move no arrow, so the last drawing is kept. */
let last: { links: string; drawing: Drawing } | undefined;

function linksAmong(tasks: readonly GraphNode[]): Link[] {
  const shown = new Set(tasks.map(({ ref }) => ref));
  return tasks.flatMap(({ ref, after }) => after.filter((from) => shown.has(from)).map((from): Link => [from, ref]));
}

/** The open tasks and the latest closed ones, laid out from left to right. */
export async function graph(team: Team): Promise<DrawnGraph> {
  const tasks = await team.read((state) => taskGraph(state, TASKS_SHOWN));
  const all = linksAmong(tasks.tasks);
  const links = all.slice(0, ARROWS_SHOWN);
  if (last?.links !== String(links)) last = { links: String(links), drawing: draw(links) };
  return { ...shortenAll(tasks, ROOM.line), ...last.drawing, omittedArrows: all.length - links.length };
}
