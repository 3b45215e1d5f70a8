/** @jsxImportSource preact */
import type { VNode } from "preact";
import { elapsed } from "../../commands/_shared/figures.ts";
import type { Parts } from "../parts.ts";
import { AgentLink, Empty, percent, State, toneOf } from "./elements.tsx";
import { clock } from "./format.ts";
import { useNow } from "./live.ts";
import { linkTo } from "./route.ts";

type Run = Parts["timeline"]["runs"][number];

const STEP_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400];
const MOST_TICKS = 7;

function ticks(start: number, end: number): number[] {
  const least = (end - start) / 1000 / MOST_TICKS;
  const step = 1000 * (STEP_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / 86_400) * 86_400);
  const first = Math.ceil(start / step) * step;
  return Array.from({ length: Math.floor((end - first) / step) + 1 }, (_, index) => first + index * step);
}

function toneOfRun({ status, job }: Run): string {
  return toneOf(status === "completed" || status === "running" ? job : status);
}

/** What the bars' colours mean. */
export function LanesKey(): VNode {
  return (
    <div class="key">
      <State word="work" />
      <State word="review" />
      <State word="failed" />
      <State word="waiting" />
      <State word="other" />
    </div>
  );
}

/** A lane for each agent and a bar for each run, over at most `spanMs` up to the latest activity. */
export function Lanes({ runs, spanMs }: { runs: readonly Run[]; spanMs: number }): VNode {
  const now = useNow(runs.some(({ ended }) => ended === null));
  if (runs.length === 0) return <Empty>No agent has run yet.</Empty>;
  const endOf = ({ ended }: Run): number => ended ? Date.parse(ended) : now;
  const end = Math.max(...runs.map(endOf));
  const shown = runs.filter((run) => endOf(run) > end - spanMs);
  const start = Math.min(end - 1000, Math.max(end - spanMs, Date.parse(shown[0].started)));
  const share = (time: number): number => (Math.max(time, start) - start) / (end - start);
  const bar = (run: Run): VNode => {
    const { id, job, task, agent, title, status, started } = run;
    const from = share(Date.parse(started));
    const told = `${title}: ${job} ${status}, ${elapsed(started, new Date(endOf(run)).toISOString())}`;
    return (
      <a
        key={id}
        href={linkTo(task ? "task" : "agent", task ?? agent, { run: id })}
        class={`bar ${toneOfRun(run)} ${status === "running" ? "live" : ""}`}
        style={{ left: percent(from), width: percent(share(endOf(run)) - from) }}
        title={told}
        aria-label={told}
      >
        <span>{title}</span>
      </a>
    );
  };
  const lanes = [...Map.groupBy(shown, ({ agent }) => agent)]
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  return (
    <div class="lanes">
      <div class="axis" aria-hidden="true">
        {ticks(start, end).filter((time) => share(time) < 0.93).map((time) => (
          <span key={time} style={{ left: percent(share(time)) }}>{clock(time)}</span>
        ))}
      </div>
      {lanes.map(([agent, own]) => (
        <div key={agent} class="lane" role="group" aria-label={agent}>
          <AgentLink name={agent} />
          <div>{own.map(bar)}</div>
        </div>
      ))}
    </div>
  );
}
