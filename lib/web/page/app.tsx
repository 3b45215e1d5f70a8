/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { PartName, Parts, Query } from "../parts.ts";
import { Actions } from "./acting.tsx";
import { Header } from "./header.tsx";
import { useLive } from "./live.ts";
import { type Route, useRoute } from "./route.ts";
import { AgentView } from "./views/agent.tsx";
import { BoardView } from "./views/board.tsx";
import { CostView } from "./views/cost.tsx";
import { CriteriaView } from "./views/criteria.tsx";
import { GraphView } from "./views/graph.tsx";
import { Overview } from "./views/overview.tsx";
import { TaskView } from "./views/task.tsx";
import { TimelineView } from "./views/timeline.tsx";

interface View {
  /** It is drawn once the status and the first of these have come. */
  parts: PartName[];
  /** What the route's subject is to the server. */
  subject?: keyof Query;
  Draw(props: Parts & { route: Route }): VNode;
}

const OVERVIEW: View = { parts: ["activity", "timeline"], Draw: Overview };
const VIEWS = new Map<string, View>([
  ["board", { parts: ["board"], Draw: BoardView }],
  ["graph", { parts: ["graph"], Draw: GraphView }],
  ["timeline", { parts: ["timeline"], Draw: TimelineView }],
  ["cost", { parts: ["cost"], Draw: CostView }],
  ["criteria", { parts: ["criteria"], Draw: CriteriaView }],
  ["task", { parts: ["task", "output", "diff", "trace"], subject: "task", Draw: TaskView }],
  ["agent", { parts: ["agent", "output"], subject: "agent", Draw: AgentView }],
]);

/** The whole page. */
export function App(): VNode {
  const route = useRoute();
  const { parts: names, subject, Draw } = VIEWS.get(route.view) ?? OVERVIEW;
  const page = `${route.view}/${route.subject}`;
  const query = { ...route.options, ...subject && { [subject]: route.subject } };
  const { parts, errors, isOffline } = useLive(page, ["status", ...names], query);
  const { status } = parts;
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    if (subject) main.current!.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);
  useEffect(() => {
    const needs = status ? status.needs.length + status.omitted.needs : 0;
    document.title = `${needs > 0 ? `(${needs}) ` : ""}${status ? `${status.team} · ` : ""}Teamwork`;
  }, [status]);
  return (
    <Actions>
      {status && <Header status={status} view={route.view} isOffline={isOffline} />}
      <main ref={main} tabIndex={-1}>
        {isOffline && (
          <p class="callout tone-warn" role="alert">
            The server does not answer, so this may be out of date. <code>teamwork ui</code> gives a new address.
          </p>
        )}
        {errors.map((error) => <p key={error} class="callout tone-bad prose" role="alert">{error}</p>)}
        {status && parts[names[0]] && <Draw key={page} {...parts as Parts} route={route} />}
      </main>
    </Actions>
  );
}
