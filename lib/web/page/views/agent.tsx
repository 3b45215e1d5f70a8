/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Message } from "../../../engine/message.ts";
import type { Parts } from "../../parts.ts";
import { AgentActions, AgentState } from "../agents.tsx";
import { Empty, Panel, State } from "../elements.tsx";
import { clock } from "../format.ts";
import { OutputPanel } from "../output.tsx";
import type { Route } from "../route.ts";

function MessageRow({ message: { from, agent, text, status, answer, created } }: { message: Message }): VNode {
  return (
    <li class="message">
      <p class="line">
        <b class="cut">
          {from} <span class="muted">to {agent}</span>
        </b>
        <State word={status} />
        <time dateTime={created}>{clock(created)}</time>
      </p>
      <p class="prose">{text}</p>
      {answer && <p class="prose answer">{answer}</p>}
    </li>
  );
}

/** One agent: its output, and what it has been told and has answered. */
export function AgentView(
  { status, agent: messages, output, route }: Pick<Parts, "status" | "agent"> & Partial<Parts> & { route: Route },
): VNode {
  const agent = status.agents.find(({ name }) => name === route.subject);
  if (!agent) return <Empty>The team has no agent of this name.</Empty>;
  return (
    <>
      <div class="heading">
        <div>
          <p class="line muted">
            <AgentState agent={agent} />
            <span>{agent.role}</span>
            <span>{agent.harness ?? "no harness"}{agent.device && ` on ${agent.device}`}</span>
          </p>
          <h2>{agent.name}</h2>
        </div>
        <AgentActions agent={agent} />
      </div>
      <div class="split">
        <div>{output && <OutputPanel output={output} of="agent" />}</div>
        <Panel title="Messages">
          {messages.length === 0 && <Empty>There are none.</Empty>}
          <ul class="rows">{messages.map((message) => <MessageRow key={message.id} message={message} />)}</ul>
        </Panel>
      </div>
    </>
  );
}
