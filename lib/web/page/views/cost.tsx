/** @jsxImportSource preact */
import type { VNode } from "preact";
import { plural } from "../../../engine/text.ts";
import type { Parts } from "../../parts.ts";
import type { Share } from "../../parts/cost.ts";
import { AgentLink, Empty, Omitted, Panel, percent, TaskLink, toneOf } from "../elements.tsx";
import { compact, count, dollars, tokensOf } from "../format.ts";

interface Measure {
  label: string;
  used: number | null;
  limit: number | null;
  show(amount: number | null): string;
  note?: string | false;
}

function Total({ label, used, limit, show, note }: Measure): VNode {
  const share = limit === null || used === null ? null : Math.min(1, used / limit);
  return (
    <section class="panel total" aria-label={label}>
      <h2>{label}</h2>
      <p>
        <b class={used === null ? "muted" : ""}>{show(used)}</b>
        <span class="muted">{limit === null ? "no limit" : `of ${show(limit).replace("≥ ", "")}`}</span>
      </p>
      {share !== null && (
        <div class="meter">
          <i class={toneOf(share < 1 ? "work" : "fail")} style={{ width: percent(share) }} />
        </div>
      )}
      {note && <p class="muted">{note}</p>}
    </section>
  );
}

function Shares({ title, shares, name }: { title: string; shares: Share[]; name?(share: Share): VNode }): VNode {
  const most = Math.max(1, ...shares.map(({ spend }) => spend.microUsd ?? 0));
  const row = (share: Share): VNode => {
    const { runs, unpriced, spend } = share;
    const tokens = tokensOf(spend);
    return (
      <tr key={share.name}>
        <td class="wide cut">{name?.(share) ?? share.name}</td>
        <td class="share">
          {spend.microUsd !== null && <i class="tone-work" style={{ width: percent(spend.microUsd / most) }} />}
        </td>
        <td class="figure">{count(runs)}</td>
        <td class={`figure ${tokens === null ? "muted" : ""}`}>{compact(tokens)}</td>
        <td class={`figure ${spend.microUsd === null ? "muted" : ""}`}>{dollars(spend.microUsd, unpriced)}</td>
      </tr>
    );
  };
  return (
    <section class="panel scrolls" aria-label={title}>
      <table>
        <thead>
          <tr>
            <th>
              <h2>{title}</h2>
            </th>
            <td class="share" />
            {["Runs", "Tokens", "Cost"].map((heading) => <th key={heading} class="figure">{heading}</th>)}
          </tr>
        </thead>
        <tbody>{shares.map(row)}</tbody>
      </table>
    </section>
  );
}

/** What the team has spent, against its budget. A figure that no harness gave is unknown, and never 0. */
export function CostView({ status, cost }: Pick<Parts, "status" | "cost">): VNode {
  const { spend, budget, runs, unpriced } = status;
  if (runs === 0) {
    return (
      <Panel title="Cost">
        <Empty>No agent has run yet.</Empty>
      </Panel>
    );
  }
  const tokens = tokensOf(spend);
  return (
    <div class="stack">
      <div class="totals">
        <Total
          label="Cost"
          used={spend.microUsd}
          limit={budget.microUsd}
          show={(amount) => dollars(amount, unpriced)}
          note={unpriced > 0 && `${plural(unpriced, "run")} reported no cost.`}
        />
        <Total
          label="Tokens"
          used={tokens}
          limit={budget.tokens}
          show={compact}
          note={tokens !== null && `${compact(spend.inputTokens)} in, ${compact(spend.outputTokens)} out, as reported.`}
        />
        <Total label="Runs" used={runs} limit={budget.runs} show={(amount) => count(amount!)} />
      </div>
      <div class="halves">
        <div class="stack">
          <Shares title="By agent" shares={cost.agents} name={({ name }) => <AgentLink name={name} />} />
          <Shares title="By job" shares={cost.jobs} />
          <Shares title="By harness" shares={cost.harnesses} />
        </div>
        <Shares
          title="By task, costliest first"
          shares={cost.tasks}
          name={(one) => <TaskLink task={one.name} title={one.title} />}
        />
      </div>
      <Omitted total={cost.omitted}>early runs count only in the totals and by agent.</Omitted>
    </div>
  );
}
