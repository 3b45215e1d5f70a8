/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { plural } from "../../../engine/text.ts";
import type { Parts } from "../../parts.ts";
import type { Card, Column } from "../../parts/board.ts";
import { Omitted, State } from "../elements.tsx";
import { count, short } from "../format.ts";
import { linkTo, type Route, setOptions } from "../route.ts";

function remark({ status, approved, waitsFor, mergeCommit, claimedBy }: Card): string | null {
  if (mergeCommit) return `landed ${short(mergeCommit)}`;
  if (approved) return "approved";
  if (waitsFor > 0) return `waits for ${plural(waitsFor, "task")}`;
  return status === "dropped" ? status : claimedBy;
}

function TaskCard({ card }: { card: Card }): VNode {
  const { ref, title, priority, status, feedback, attempts } = card;
  const isSetBack = feedback && (status === "blocked" || status === "doing");
  return (
    <li>
      <a class={`card ${status}`} href={linkTo("task", ref)}>
        <p class="line muted">
          <span class="mono cut">{ref}</span>
          {priority !== "P2" && <span class={`priority ${priority}`}>{priority}</span>}
        </p>
        <p class="title clamped">{title}</p>
        {isSetBack && <p class="setback clamped">{feedback}</p>}
        <p class="line muted">
          <span class="cut">{remark(card)}</span>
          {attempts > 0 && <span>{plural(attempts, "setback")}</span>}
        </p>
      </a>
    </li>
  );
}

function Stage({ column: { name, status, cards, total } }: { column: Column }): VNode {
  return (
    <section class="column" aria-label={name}>
      <h2>
        <State word={status} label={name} /> <span class="muted figure">{count(total)}</span>
      </h2>
      <ul>{cards.map((card) => <TaskCard key={card.ref} card={card} />)}</ul>
      <Omitted total={total - cards.length}>more. Search to find one.</Omitted>
    </section>
  );
}

/** The tasks by stage. */
export function BoardView({ board, status, route }: Pick<Parts, "board" | "status"> & { route: Route }): VNode {
  const [firstSearch] = useState(route.options.search);
  const stages = useMemo(() => board.map((column) => <Stage key={column.name} column={column} />), [board]);
  return (
    <>
      <div class="toolbar" role="search">
        <input
          type="search"
          aria-label="Search titles"
          placeholder="Search titles"
          defaultValue={firstSearch}
          onInput={({ currentTarget }) => setOptions({ search: currentTarget.value })}
        />
        <select
          aria-label="Role"
          value={route.options.role ?? ""}
          onChange={({ currentTarget }) => setOptions({ role: currentTarget.value })}
        >
          <option value="">All roles</option>
          {status.roles.map((role) => <option key={role}>{role}</option>)}
        </select>
      </div>
      <div class="board">{stages}</div>
    </>
  );
}
