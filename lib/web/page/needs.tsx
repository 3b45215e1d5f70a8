/** @jsxImportSource preact */
import type { VNode } from "preact";
import { OPEN } from "../../engine/task.ts";
import type { Need } from "../../supervisor/needs.ts";
import type { Status } from "../parts/status.ts";
import { ActionButton } from "./acting.tsx";
import { Command, Omitted, Panel, State, TaskLink } from "./elements.tsx";
import { count } from "./format.ts";
import { messageForm, unblock } from "./forms.ts";
import { linkTo } from "./route.ts";

function remedy({ kind, subject, message, command }: Need): VNode | undefined {
  switch (kind) {
    case "question":
      return <ActionButton label="Answer" about={subject} does={messageForm(subject, message)} />;
    case "blocked":
      // One that waits for a dropped task needs other dependencies, which its command gives it.
      if (!command.endsWith("--status todo")) return undefined;
      return <ActionButton label="Retry" about={subject} does={unblock(subject)} />;
    case "review":
      return <a class="button" href={linkTo("task", subject)} aria-label={`Review ${subject}`}>Review</a>;
    case "landing":
      return <ActionButton label="Land" about={subject} does={{ command: "pr merge", input: { pr: subject } }} />;
    case "override":
      return (
        <ActionButton
          label="Accept"
          about={subject}
          does={{ command: "audit", input: { subjects: [subject] } }}
        />
      );
  }
}

function NeedRow({ need, title }: { need: Need; title?: string }): VNode {
  const { kind, subject, command } = need;
  const message = title ? need.message.replace(`${title}: `, "") : need.message;
  const button = remedy(need);
  return (
    <li class="need">
      <State word={kind} />
      <div>
        <p class="subject">{title ? <TaskLink task={subject} title={title} /> : subject}</p>
        {message !== title && <p class="prose clamped muted">{message}</p>}
        {!button && <Command line={command} />}
      </div>
      {button}
    </li>
  );
}

/** What only a person can move on, each with the way to do it. */
export function NeedsPanel({ status: { needs, omitted, titles, counts } }: { status: Status }): VNode {
  if (needs.length === 0) {
    const isFinished = counts.done > 0 && OPEN.every((stage) => counts[stage] === 0);
    return (
      <p class="calm">
        <State word="done" label="Nothing needs you" />
        {isFinished && <a href={linkTo("criteria")}>No task is open. See whether the team may stop →</a>}
      </p>
    );
  }
  return (
    <Panel title="Needs you" tone="urgent" aside={<span class="badge">{count(needs.length + omitted.needs)}</span>}>
      <ul class="rows">
        {needs.map((need) => (
          <NeedRow key={need.kind + need.subject + need.message} need={need} title={titles[need.subject]} />
        ))}
      </ul>
      <Omitted total={omitted.needs}>
        more. List them with <Command line="teamwork status --limit 0" />
      </Omitted>
    </Panel>
  );
}
