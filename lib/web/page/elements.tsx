/** @jsxImportSource preact */
import type { ComponentChildren, VNode } from "preact";
import { elapsed } from "../../commands/_shared/figures.ts";
import { count } from "./format.ts";
import { useNow } from "./live.ts";
import { linkTo } from "./route.ts";

const TONES = {
  good: "done pass passing verified answered approved",
  bad: "blocked fail failing failed stalled timeout unrunnable",
  warn: "rate-limited waiting stale question landing override budget harness",
  work: "doing selfcheck work working starting running delivered",
  review: "review",
};

/** The class that gives a status word its colour. */
export function toneOf(word: string): string {
  return `tone-${Object.entries(TONES).find(([, words]) => words.split(" ").includes(word))?.[0] ?? "quiet"}`;
}

/** A status word behind a dot in its colour. */
export function State({ word, label = word }: { word: string; label?: string }): VNode {
  return <span class={`state ${toneOf(word)}`}>{label}</span>;
}

/** A titled box. `aside` goes to the right of the title. */
export function Panel(
  { title, aside, tone = "", children }: {
    title: string;
    aside?: ComponentChildren;
    tone?: string;
    children: ComponentChildren;
  },
): VNode {
  return (
    <section class={`panel ${tone}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        <div class="aside">{aside}</div>
      </header>
      {children}
    </section>
  );
}

/** What a panel says when it has nothing to list. */
export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

/** Says what a bounded list left out, and how to get it. */
export function Omitted({ total, children }: { total: number; children: ComponentChildren }): VNode | null {
  return total > 0 ? <p class="omitted">{count(total)} {children}</p> : null;
}

/** A task's title, or else its ref, as a link to its page. */
export function TaskLink({ task, title }: { task: string; title?: string }): VNode {
  return <a href={linkTo("task", task)} title={task} class={title ? "" : "mono"}>{title ?? task}</a>;
}

/** An agent's name as a link to its page. */
export function AgentLink({ name }: { name: string }): VNode {
  return <a href={linkTo("agent", name)}>{name}</a>;
}

/** How long something took, or has taken so far. */
export function Elapsed({ from, to }: { from: string; to: string | null }): VNode {
  const now = useNow(to === null);
  return <span class="figure">{elapsed(from, to ?? new Date(now).toISOString())}</span>;
}

/** A command line, which one click selects. */
export function Command({ line }: { line: string }): VNode {
  return <code class="command">{line}</code>;
}

/** A fraction as a width or an offset. */
export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(3)}%`;
}
