/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Parts } from "../../parts.ts";
import type { Diff } from "../../parts/diff.ts";
import type { TaskDetail } from "../../parts/task.ts";
import { ActionButton } from "../acting.tsx";
import { DiffPanel } from "../diff.tsx";
import { Command, Omitted, Panel, State } from "../elements.tsx";
import { Events } from "../events.tsx";
import { short } from "../format.ts";
import { messageForm, unblock, verdictForm } from "../forms.ts";
import { OutputPanel } from "../output.tsx";
import { Checks, Facts, Verdicts } from "./task-facts.tsx";

function TaskActions({ detail: { task, awaits }, diff }: { detail: TaskDetail; diff?: Diff }): VNode {
  const { ref, status, claimedBy } = task;
  return (
    <div class="buttons">
      {claimedBy && status === "doing" && <ActionButton label={`Message ${claimedBy}`} does={messageForm(claimedBy)} />}
      {status === "blocked" && <ActionButton label="Retry" look="primary" does={unblock(ref)} />}
      {awaits === "landing" && <ActionButton label="Land" does={{ command: "pr merge", input: { pr: ref } }} />}
      {awaits === "verdict" && diff && (diff.commit || !task.branch) && (
        <>
          <ActionButton label="Fail" about="the review" does={verdictForm(task, diff.commit, "fail")} />
          <ActionButton label="Pass" about="the review" look="primary" does={verdictForm(task, diff.commit, "pass")} />
        </>
      )}
    </div>
  );
}

function Callout({ tone, title, text }: { tone: string; title: string; text: string }): VNode {
  return (
    <div class={`callout tone-${tone}`}>
      <b>{title}</b>
      <p class="prose">{text}</p>
    </div>
  );
}

/** The page is live, so the user is told when the commit under review is no longer the one that they began to read. */
function useReplacedCommit({ task, awaits }: TaskDetail): string | undefined {
  const submitted = awaits === "verdict" ? task.selfcheck?.commit ?? undefined : undefined;
  const first = useRef(submitted);
  first.current ??= submitted;
  return submitted && submitted !== first.current ? first.current : undefined;
}

/** One task: what was asked, what was done, and what proves it. */
export function TaskView({ task: detail, output, diff, trace }: Pick<Parts, "task"> & Partial<Parts>): VNode {
  const { task, awaits } = detail;
  const { ref, title, status, priority, body, result, feedback, flags } = task;
  const replaced = useReplacedCommit(detail);
  return (
    <>
      <div class="heading">
        <div>
          <p class="line muted">
            <State word={status} label={task.skipped ? "skipped" : awaits ? `awaits ${awaits}` : status} />
            <span class="mono">{ref}</span>
            <span class={`priority ${priority}`}>{priority}</span>
          </p>
          <h2>{title}</h2>
        </div>
        <TaskActions detail={detail} diff={diff} />
      </div>
      <div class="split">
        <div class="stack">
          {replaced && (
            <Callout tone="warn" title="A new commit was submitted" text={`It replaces ${short(replaced)}.`} />
          )}
          {feedback && status === "blocked" && <Callout tone="bad" title="Blocked" text={feedback} />}
          {feedback && status === "doing" && <Callout tone="warn" title="It came back" text={feedback} />}
          {status === "review" && flags.length > 0 && (
            <Callout tone="warn" title="These changes may weaken the tests" text={flags.join("\n")} />
          )}
          {body && (
            <Panel title="Brief">
              <p class="prose padded">{body}</p>
            </Panel>
          )}
          {result && (
            <Panel title="What the author says">
              <p class="prose padded">{result}</p>
            </Panel>
          )}
          {output && <OutputPanel output={output} of="task" />}
          {diff?.commit && <DiffPanel diff={diff} />}
        </div>
        <div class="stack">
          <Facts {...detail} />
          <Checks {...detail} />
          <Verdicts {...detail} />
          {trace && (
            <Panel title="Trace">
              <Events events={trace.events} />
              <Omitted total={trace.omitted}>
                earlier: <Command line={`teamwork trace ${ref} --limit 0`} />
              </Omitted>
            </Panel>
          )}
        </div>
      </div>
    </>
  );
}
