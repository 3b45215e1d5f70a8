/** @jsxImportSource preact */
import { type ComponentChildren, Fragment, type VNode } from "preact";
import { plural } from "../../../engine/text.ts";
import type { TaskDetail } from "../../parts/task.ts";
import { AgentLink, Empty, Panel, State, TaskLink, toneOf } from "../elements.tsx";
import { Evidence } from "../evidence.tsx";
import { clock, count, dollars, short } from "../format.ts";

function neighbours({ tasks, total }: TaskDetail["after"]): ComponentChildren {
  return total > 0 && (
    <>
      {tasks.map(({ ref, title, status }) => (
        <p key={ref} class={`cut dotted ${toneOf(status)}`} title={status}>
          <TaskLink task={ref} title={title} />
        </p>
      ))}
      {total > tasks.length && <p class="muted">and {count(total - tasks.length)} more</p>}
    </>
  );
}

/** Who holds a task, where it stands among the others, and what it has cost. */
export function Facts({ task, after, before, total, maxAttempts }: TaskDetail): VNode {
  const code = (text: string | null): ComponentChildren => text && <code>{text}</code>;
  const cost = total.spend.microUsd === null ? "cost unknown" : dollars(total.spend.microUsd, total.unpriced);
  const facts = Object.entries({
    "Held by": task.claimedBy && <AgentLink name={task.claimedBy} />,
    "Attempts": `${task.attempts} of ${maxAttempts} spent`,
    "After": neighbours(after),
    "Before": neighbours(before),
    "Check": code(task.check),
    "Owns": code(task.owns.join(", ")),
    "Branch": !task.mergeCommit && code(task.branch),
    "Landed": code(task.mergeCommit && short(task.mergeCommit)),
    "Spent": total.runs > 0 && `${plural(total.runs, "run")}, ${cost}`,
    "Added": clock(task.created),
  });
  return (
    <dl class="panel facts">
      {facts.filter(([, value]) => value).map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** The evidence of a task's self-check, with what each command printed. */
export function Checks({ task: { selfcheck }, checks }: TaskDetail): VNode {
  return (
    <Panel title="Checks" aside={selfcheck && <State word={selfcheck.result} />}>
      {checks.length === 0 && <Empty>{selfcheck ? "No command was run." : "None has run on the current work."}</Empty>}
      <ul class="rows">
        {checks.map((evidence, index) => (
          <li key={index}>
            <Evidence evidence={evidence} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** The standing verdict, then what earlier reviews found. */
export function Verdicts({ task: { verdict, findings, review } }: TaskDetail): VNode {
  const earlier = (verdict?.result === "fail" ? findings.slice(0, -1) : findings).toReversed();
  return (
    <Panel title="Verdicts">
      {!verdict && earlier.length === 0 && <Empty>{review ? "There is none yet." : "This task needs none."}</Empty>}
      <ul class="rows">
        {verdict && (
          <li>
            <p class="line">
              <State word={verdict.result} />
              <span class="muted">
                by {verdict.by} {verdict.commit && (
                  <>
                    at <code>{short(verdict.commit)}</code>
                  </>
                )}
              </span>
            </p>
            <p class="prose">{verdict.note}</p>
          </li>
        )}
        {earlier.map((finding, index) => (
          <li key={index}>
            <p class="line">
              <State word="fail" /> <span class="muted">an earlier commit</span>
            </p>
            <p class="prose">{finding}</p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
