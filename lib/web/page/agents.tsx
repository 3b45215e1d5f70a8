/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { AgentStatus } from "../../supervisor/status.ts";
import type { Status } from "../parts/status.ts";
import { ActionButton } from "./acting.tsx";
import { AgentLink, Elapsed, Panel, State, TaskLink } from "./elements.tsx";
import { clock, dollars } from "./format.ts";
import { messageForm, resumeForm } from "./forms.ts";

const VERBS = {
  plan: ["Planning", "Planned"],
  work: ["Working on", "Worked on"],
  review: ["Reviewing", "Reviewed"],
  message: ["Answering", "Answered"],
};

/** What the user can do to an agent. One with no harness is not ours to stop. */
export function AgentActions({ agent: { name, state, harness }, look }: { agent: AgentStatus; look?: "quiet" }): VNode {
  const stop = { command: "stop-agent", input: { agent: name } } as const;
  const [label, does] = state === "stopped" ? ["Resume", resumeForm(name)] : ["Stop", stop];
  return (
    <div class="buttons">
      <ActionButton label="Message" about={name} look={look} does={messageForm(name)} />
      {harness && <ActionButton label={label} about={name} look={look} does={does} />}
    </div>
  );
}

/** How an agent stands. One whose last run went well is idle. */
export function AgentState({ agent: { state } }: { agent: AgentStatus }): VNode {
  return <State word={state === "completed" ? "idle" : state} />;
}

function AgentRow({ agent, title }: { agent: Status["agents"][number]; title?: string }): VNode {
  const { name, harness, device, state, job, task, activity, started, ended, retryAt, spend, unpriced } = agent;
  const retry = retryAt && Date.parse(retryAt) > Date.now() ? `Tries again at ${clock(retryAt)}. ` : "";
  return (
    <li class={`agent ${state === "completed" || state === "idle" ? "resting" : ""}`}>
      <div class="who">
        <p class="cut">
          <AgentLink name={name} />
        </p>
        <p class="cut muted">{harness ?? "no harness"}{device && ` on ${device}`}</p>
      </div>
      <AgentState agent={agent} />
      <div class="doing">
        <p class="cut">
          {job && <span class="muted">{`${VERBS[job][ended ? 1 : 0]} `}</span>}
          {task && <TaskLink task={task} title={title} />}
        </p>
        <p class="cut muted mono" title={activity}>{retry}{activity}</p>
      </div>
      <div class="spent">
        <p>{started && <Elapsed from={started} to={ended} />}</p>
        <p class="muted figure">{spend.microUsd !== null && dollars(spend.microUsd, unpriced)}</p>
      </div>
      <AgentActions agent={agent} look="quiet" />
    </li>
  );
}

/** Who is doing what. Agents that have never run come last, so that rows move only once. */
export function AgentsPanel({ status: { agents, titles } }: { status: Status }): VNode {
  const working = agents.filter(({ started, ended }) => started && !ended).length;
  const rows = agents.toSorted((a, b) => Number(!a.run) - Number(!b.run));
  return (
    <Panel title="Agents" aside={`${working} of ${agents.length} at work`}>
      <ul class="rows">
        {rows.map((agent) => <AgentRow key={agent.name} agent={agent} title={titles[agent.task ?? ""]} />)}
      </ul>
    </Panel>
  );
}
