/** @jsxImportSource preact */
import type { VNode } from "preact";
import { OPEN } from "../../engine/task.ts";
import type { Status } from "../parts/status.ts";
import { ActionButton } from "./acting.tsx";
import { percent, State, toneOf } from "./elements.tsx";
import { count, dollars } from "./format.ts";
import { taskForm } from "./forms.ts";
import { linkTo } from "./route.ts";

const TABS = {
  "": "Overview",
  board: "Board",
  graph: "Graph",
  timeline: "Timeline",
  cost: "Cost",
  criteria: "Criteria",
};
const STAGES = ["done", "review", "selfcheck", "doing", "blocked"] as const;

function Progress({ status: { counts, runs, spend, unpriced }, open }: { status: Status; open: number }): VNode {
  const total = open + counts.done;
  return (
    <div class="progress">
      <span>
        <b>{count(counts.done)}</b> of {count(total)} done
      </span>
      <div class="meter" aria-hidden="true">
        {STAGES.filter((stage) => counts[stage] > 0).map((stage) => (
          <i
            key={stage}
            class={toneOf(stage)}
            title={`${counts[stage]} ${stage}`}
            style={{ width: percent(counts[stage] / total) }}
          />
        ))}
      </div>
      {runs > 0 && (
        <a href={linkTo("cost")}>
          {spend.microUsd === null ? "cost unknown" : <b>{dollars(spend.microUsd, unpriced)}</b>}
        </a>
      )}
    </div>
  );
}

/** The team's name, goal and progress, and the way to each view. */
export function Header({ status, view, isOffline }: { status: Status; view: string; isOffline: boolean }): VNode {
  const { team, goal, supervised, counts, roles, agents } = status;
  const open = OPEN.reduce((sum, stage) => sum + counts[stage], 0);
  const needs = status.needs.length + status.omitted.needs;
  const canStart = !supervised && open > 0 && agents.some(({ harness }) => harness);
  const [word, label] = isOffline
    ? ["failed", "offline"]
    : supervised
    ? ["running", "running"]
    : ["idle", "not running"];
  return (
    <header class="top">
      <div class="identity">
        <img src="icon.svg" alt="Teamwork" width="22" height="22" />
        <h1>{team}</h1>
        <p class="goal" title={goal}>{goal}</p>
        <State word={word} label={label} />
        {canStart && <ActionButton label="Start" about="the team" does={{ command: "start" }} />}
        <ActionButton label="Add task" look="primary" does={taskForm(roles)} />
      </div>
      <div class="tabs">
        <nav aria-label="Views">
          {Object.entries(TABS).map(([name, title]) => (
            <a key={name} href={linkTo(name)} aria-current={name === view ? "page" : undefined}>
              {title}
              {name === "" && needs > 0 && <span class="badge" title="Needs you">{count(needs)}</span>}
            </a>
          ))}
        </nav>
        <Progress status={status} open={open} />
      </div>
    </header>
  );
}
