/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Event } from "../../engine/state.ts";
import type { Titles } from "../parts/status.ts";
import { TaskLink, toneOf } from "./elements.tsx";
import { clock } from "./format.ts";

function toneOfAction(action: string): string {
  if (/fail|block|reject|void|conflict|force/.test(action)) return toneOf("fail");
  return toneOf(/pass|merge|done|verify/.test(action) ? "pass" : "");
}

function subjectOf({ actor, target }: Event, titles?: Titles): VNode | string {
  if (!titles) return actor;
  return Object.hasOwn(titles, target) ? <TaskLink task={target} title={titles[target]} /> : target;
}

/** Ledger records, newest first. With `titles`, each names what it is about, and without, who acted. */
export function Events({ events, titles }: { events: readonly Event[]; titles?: Titles }): VNode {
  return (
    <ol class="events" tabIndex={0} aria-label="Ledger records">
      {events.toReversed().map((event) => {
        const { n, ts, action, actor, detail } = event;
        return (
          <li key={n} class={toneOfAction(action)}>
            <p class="line">
              <b>{action}</b>
              <span class="cut">{subjectOf(event, titles)}</span>
              <time dateTime={ts} title={`Record ${n}, by ${actor}`}>{clock(ts)}</time>
            </p>
            {detail && <p class="cut muted" title={detail}>{detail}</p>}
          </li>
        );
      })}
    </ol>
  );
}
