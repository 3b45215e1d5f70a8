/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { LogEntry } from "../../supervisor/run-log.ts";
import type { Output } from "../parts/output.ts";
import { AgentLink, Elapsed, Empty, Panel, State, TaskLink, toneOf } from "./elements.tsx";
import { clock } from "./format.ts";
import { setOptions } from "./route.ts";

/** How near the end, in pixels, still counts as following the output. */
const NEAR_END = 24;

function said(entry: LogEntry): VNode | string {
  if ("summary" in entry) {
    return (
      <>
        <b>{entry.type === "denied" && "denied: "}{entry.name}</b> {entry.summary}
      </>
    );
  }
  if (entry.type === "retrying") return `retrying: ${entry.reason}`;
  return "text" in entry ? entry.text.trimEnd() : "A message was delivered.";
}

function Log({ entries, restIn }: Pick<Output, "entries" | "restIn">): VNode {
  const list = useRef<HTMLOListElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current) list.current!.scrollTop = list.current!.scrollHeight;
  }, [entries]);
  const onScroll = (): void => {
    const { scrollHeight, scrollTop, clientHeight } = list.current!;
    isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_END;
  };
  return (
    <ol class="log" ref={list} onScroll={onScroll} tabIndex={0} aria-label="Log">
      {restIn && <li class="muted">Earlier output is in {restIn}</li>}
      {entries.map((entry, index) => (
        <li key={index} class={`said-${entry.type}`}>
          <time dateTime={entry.at}>{clock(entry.at)}</time>
          <p class="prose">{said(entry)}</p>
        </li>
      ))}
    </ol>
  );
}

/** What an agent was told and what it says, run by run. The latest run is followed until another is chosen. */
export function OutputPanel(
  { output: { runs, run, brief, ...log }, of }: { output: Output; of: "task" | "agent" },
): VNode {
  if (!run) {
    return (
      <Panel title="Agent output">
        <Empty>Nothing has run yet.</Empty>
      </Panel>
    );
  }
  const choices = runs.map(({ id, job, status }) => (
    <button
      type="button"
      key={id}
      class={toneOf(status === "failed" ? status : job)}
      aria-pressed={id === run.id}
      onClick={() => setOptions({ run: id === runs.at(-1)!.id ? "" : id })}
    >
      {job} <span class="mono">{id}</span>
    </button>
  ));
  return (
    <Panel title="Agent output" aside={<div class="choices">{choices}</div>}>
      <p class="line padded">
        <State word={run.status} />
        {of === "task" ? <AgentLink name={run.agent} /> : run.task && <TaskLink task={run.task} />}
        <span class="muted">on {run.harness}</span>
        <span class="muted">
          <Elapsed from={run.started} to={run.ended} />
        </span>
      </p>
      {run.error && <p class="callout tone-bad prose">{run.error}</p>}
      {brief && (
        <details class="brief">
          <summary>The brief it was given</summary>
          <pre tabIndex={0}>{brief}</pre>
        </details>
      )}
      {log.entries.length > 0 || log.restIn
        ? <Log key={run.id} {...log} />
        : <Empty>{run.ended ? "It printed nothing." : "It has printed nothing yet."}</Empty>}
    </Panel>
  );
}
