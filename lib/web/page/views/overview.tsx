/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Parts } from "../../parts.ts";
import { AgentsPanel } from "../agents.tsx";
import { Panel } from "../elements.tsx";
import { Events } from "../events.tsx";
import { Lanes, LanesKey } from "../lanes.tsx";
import { NeedsPanel } from "../needs.tsx";

const RECENT_MS = 30 * 60_000;

/** What needs the user, then who is doing what, and what has just happened. */
export function Overview({ status, activity, timeline }: Pick<Parts, "status" | "activity"> & Partial<Parts>): VNode {
  return (
    <div class="split">
      <div class="stack">
        <NeedsPanel status={status} />
        <AgentsPanel status={status} />
        {timeline && (
          <Panel title="Recent runs" aside={<LanesKey />}>
            <Lanes runs={timeline.runs} spanMs={RECENT_MS} />
          </Panel>
        )}
      </div>
      <div class="beside">
        <Panel title="Activity" aside="from the ledger">
          <Events {...activity} />
        </Panel>
      </div>
    </div>
  );
}
