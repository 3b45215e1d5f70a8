/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Reason } from "../../../engine/stop.ts";
import type { Parts } from "../../parts.ts";
import type { Claim } from "../../parts/criteria.ts";
import { ActionButton } from "../acting.tsx";
import { Command, Empty, Omitted, Panel, State } from "../elements.tsx";
import { Evidence } from "../evidence.tsx";

function ClaimRow({ claim: { id, text, owner, standing, command, evidence } }: { claim: Claim }): VNode {
  return (
    <li class="claim">
      <State word={standing} />
      <div>
        <p class="subject">{text}</p>
        <p class="muted">
          <span class="mono">{id}</span> · owned by {owner}
        </p>
        {evidence.map((one) => <Evidence key={one.kind} evidence={one} />)}
        {evidence.length === 0 && (
          <p class="muted">
            {command
              ? (
                <>
                  Not run yet: <code>{command}</code>
                </>
              )
              : "Nobody has attested it yet."}
          </p>
        )}
      </div>
    </li>
  );
}

function Claims(
  { title, claims, omitted, list }: { title: string; claims: Claim[]; omitted: number; list: string },
): VNode {
  return (
    <Panel title={title}>
      {claims.length === 0 && <Empty>There are none.</Empty>}
      <ul class="rows">{claims.map((claim) => <ClaimRow key={claim.id} claim={claim} />)}</ul>
      <Omitted total={omitted}>
        more. List them with <Command line={`teamwork ${list} list --limit 0`} />
      </Omitted>
    </Panel>
  );
}

function Verdict({ reasons }: { reasons: Reason[] }): VNode {
  if (reasons.length === 0) {
    return (
      <Panel
        title="Nothing blocks STOP"
        tone="settled"
        aside={<ActionButton label="Confirm" does={{ command: "loop" }} />}
      >
        <p class="padded">
          Every criterion holds on the base, and nothing is open. Confirm also verifies the whole ledger, as{" "}
          <code>teamwork loop</code> does.
        </p>
      </Panel>
    );
  }
  return (
    <Panel title="What blocks STOP" aside={<ActionButton label="Run the checks" does={{ command: "verify" }} />}>
      <ul class="rows">
        {[...Map.groupBy(reasons, ({ command }) => command)].map(([command, same]) => (
          <li key={command} class="reason">
            {same.map(({ message }) => <p key={message}>{message}</p>)}
            <Command line={command} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** Whether the team may stop, and the evidence for it. */
export function CriteriaView({ criteria: { reasons, criteria, tests, omitted } }: Pick<Parts, "criteria">): VNode {
  return (
    <div class="halves">
      <Verdict reasons={reasons} />
      <div class="stack">
        <Claims title="Acceptance criteria" claims={criteria} omitted={omitted.criteria} list="criteria" />
        <Claims title="Test records" claims={tests} omitted={omitted.tests} list="tests" />
      </div>
    </div>
  );
}
