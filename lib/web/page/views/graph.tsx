/** @jsxImportSource preact */
import type { CSSProperties, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GraphNode } from "../../../engine/task-drawing.ts";
import { plural } from "../../../engine/text.ts";
import type { Parts } from "../../parts.ts";
import type { DrawnGraph } from "../../parts/graph.ts";
import { Command, Empty, Omitted, Panel, State } from "../elements.tsx";
import { linkTo } from "../route.ts";

/** The least scale at which titles can still be read. */
const READABLE = 0.8;

/** From the middle of one box's right side to that of the other's left, through the layout's bends. */
function curve({ corners, box }: DrawnGraph, { from, to, points }: DrawnGraph["arrows"][number]): string {
  const start = { x: corners[from].x + box.width, y: corners[from].y + box.height / 2 };
  const end = { x: corners[to].x - 2, y: corners[to].y + box.height / 2 };
  // Every other bend is a place kept free among the boxes of a rank, which the arrow crosses level.
  const crossings = points.slice(1, -1).filter((_, index) => index % 2 === 1)
    .flatMap(({ x, y }) => [{ x: x - box.width / 2, y }, { x: x + box.width / 2, y }]);
  const stops = [start, ...crossings, end];
  return stops.map(({ x, y }, index) => {
    if (index === 0) return `M${x},${y}`;
    const middle = (stops[index - 1].x + x) / 2;
    return `C${middle},${stops[index - 1].y} ${middle},${y} ${x},${y}`;
  }).join("");
}

function Box({ task, isCritical, style }: { task: GraphNode; isCritical: boolean; style?: CSSProperties }): VNode {
  const { ref, key, title, status, after } = task;
  const told = [ref, isCritical && "on the critical path", after.length > 0 && `after ${after.slice(0, 8).join(", ")}`];
  return (
    <a
      class={`node ${status} ${isCritical ? "critical" : ""}`}
      href={linkTo("task", ref)}
      style={style}
      title={told.filter(Boolean).join(", ")}
    >
      <p class="cut title">{title}</p>
      <p class="line">
        <span class="mono muted cut">{key ?? ref}</span>
        <State word={status} />
      </p>
    </a>
  );
}

function Drawing({ graph, leastScale }: { graph: DrawnGraph; leastScale: number }): VNode {
  const canvas = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState({ width: Infinity, height: Infinity });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setRoom(contentRect));
    observer.observe(canvas.current!);
    return () => observer.disconnect();
  }, []);
  const { width, height, box, corners, arrows, criticalPath, tasks } = graph;
  const isCritical = ({ from, to }: DrawnGraph["arrows"][number]): boolean =>
    criticalPath.includes(from) && criticalPath[criticalPath.indexOf(from) + 1] === to;
  const placed = (ref: string): CSSProperties => (
    { left: `${corners[ref].x}px`, top: `${corners[ref].y}px`, width: `${box.width}px`, height: `${box.height}px` }
  );
  const zoom = Math.max(leastScale, Math.min(1, (room.width - 1) / width, (room.height - 1) / height));
  return (
    <div class="canvas" ref={canvas}>
      <div style={{ zoom }}>
        <svg width={width} height={height} aria-hidden="true">
          {["plain", "critical"].map((look) => (
            <marker key={look} id={look} class={look} markerUnits="userSpaceOnUse" overflow="visible">
              <path d="M-6,-4L1,0L-6,4z" />
            </marker>
          ))}
          {arrows.toSorted((a, b) => Number(isCritical(a)) - Number(isCritical(b))).map((arrow) => {
            const look = isCritical(arrow) ? "critical" : "plain";
            return (
              <path key={arrow.from + arrow.to} class={look} d={curve(graph, arrow)} marker-end={`url(#${look})`} />
            );
          })}
        </svg>
        {tasks.filter(({ ref }) => corners[ref]).map((task) => (
          <Box key={task.ref} task={task} isCritical={criticalPath.includes(task.ref)} style={placed(task.ref)} />
        ))}
      </div>
    </div>
  );
}

/** What waits for what, with the longest chain of open tasks marked. */
export function GraphView({ graph }: Pick<Parts, "graph">): VNode {
  const { tasks, corners, arrows, omitted, omittedArrows, criticalPath, criticalPathLength } = graph;
  const [isWhole, setWhole] = useState(false);
  const loose = tasks.filter(({ ref }) => !corners[ref]);
  const all = <Command line="teamwork graph --limit 0" />;
  const key = criticalPathLength > 1 && (
    <span class="path-key">
      Critical path: {plural(criticalPathLength, "task")}
      {criticalPath.length < criticalPathLength && `, ${criticalPath.length} drawn`}
    </span>
  );
  const fit = arrows.length > 0 && (
    <div class="choices">
      <button type="button" aria-pressed={isWhole} onClick={() => setWhole(!isWhole)}>Fit to window</button>
    </div>
  );
  return (
    <div class="stack">
      <Panel title="Dependencies" aside={<>{key}{fit}</>}>
        {arrows.length > 0
          ? <Drawing graph={graph} leastScale={isWhole ? 0 : READABLE} />
          : <Empty>No task shown here waits for another.</Empty>}
        <Omitted total={omitted}>more tasks are not drawn. See all with {all}</Omitted>
        <Omitted total={omittedArrows}>more dependencies are not drawn. See all with {all}</Omitted>
      </Panel>
      {loose.length > 0 && (
        <Panel title="Other tasks">
          <div class="loose">{loose.map((task) => <Box key={task.ref} task={task} isCritical={false} />)}</div>
        </Panel>
      )}
    </div>
  );
}
