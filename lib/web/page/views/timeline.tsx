/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Parts } from "../../parts.ts";
import { AgentLink, Elapsed, Omitted, Panel, State, TaskLink } from "../elements.tsx";
import { clock, compact, dollars, tokensOf } from "../format.ts";
import { Lanes, LanesKey } from "../lanes.tsx";

const SPANS = { "5 min": 5 * 60_000, "1 hour": 3_600_000, "1 day": 86_400_000, "All": Infinity };
const RUNS_LISTED = 50;

function RunRow({ run }: { run: Parts["timeline"]["runs"][number] }): VNode {
  const { id, agent, job, task, title, status, started, ended, spend } = run;
  return (
    <tr>
      <td class="mono muted">{id}</td>
      <td>
        <AgentLink name={agent} />
      </td>
      <td class="wide cut">
        <span class="muted">{job}</span> {task && <TaskLink task={task} title={title} />}
      </td>
      <td>
        <State word={status} />
      </td>
      <td class="figure muted">{clock(started)}</td>
      <td class="figure">
        <Elapsed from={started} to={ended} />
      </td>
      <td class="figure muted">{ended && compact(tokensOf(spend))}</td>
      <td class="figure muted">{ended && dollars(spend.microUsd)}</td>
    </tr>
  );
}

/** Who ran when. */
export function TimelineView({ timeline: { runs, omitted } }: Pick<Parts, "timeline">): VNode {
  const [spanMs, setSpan] = useState(Infinity);
  const spans = Object.entries(SPANS).map(([label, ms]) => (
    <button
      type="button"
      key={label}
      aria-pressed={ms === spanMs}
      onClick={() => setSpan(ms)}
    >
      {label}
    </button>
  ));
  return (
    <div class="stack">
      <Panel
        title="Timeline"
        aside={
          <>
            <LanesKey />
            <div class="choices">{spans}</div>
          </>
        }
      >
        <Lanes runs={runs} spanMs={spanMs} />
        <Omitted total={omitted}>earlier runs are not drawn.</Omitted>
      </Panel>
      {runs.length > 0 && (
        <Panel title="Latest runs">
          <div class="scrolls">
            <table>
              <thead>
                <tr>
                  {["Run", "Agent", "Job", "State"].map((name) => <th key={name}>{name}</th>)}
                  {["Started", "Took", "Tokens", "Cost"].map((name) => <th key={name} class="figure">{name}</th>)}
                </tr>
              </thead>
              <tbody>{runs.slice(-RUNS_LISTED).reverse().map((run) => <RunRow key={run.id} run={run} />)}</tbody>
            </table>
          </div>
        </Panel>
      )}
    </div>
  );
}
