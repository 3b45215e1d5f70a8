/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Event } from "../../engine/state.ts";
import { TaskLink, toneOf } from "./elements.tsx";
import { clock } from "./format.ts";

function toneOfAction(action: string): string {
  if (/fail|block|reject|void|conflict|force/.test(action)) return toneOf("fail");
  return toneOf(/pass|merge|done|verify/.test(action) ? "pass" : "");
}

/** Ledger records, newest first. With `linked`, each names what it is about. */
export function Events({ events, linked }: { events: readonly Event[]; linked?: boolean }): VNode {
  return (
    <ol class="events" tabIndex={0} aria-label="Ledger records">
      {events.toReversed().map(({ n, ts, action, actor, target, detail }) => (
        <li key={n} class={toneOfAction(action)}>
          <p class="line">
            <b>{action}</b>
            <span class="cut muted">
              {linked && (/:T-\d+$/.test(target) ? <TaskLink task={target} /> : <span class="mono">{target}</span>)}
              {!linked && actor}
            </span>
            <time dateTime={ts} title={`Record ${n}, by ${actor}`}>{clock(ts)}</time>
          </p>
          {detail && <p class="cut muted" title={detail}>{detail}</p>}
        </li>
      ))}
    </ol>
  );
}
