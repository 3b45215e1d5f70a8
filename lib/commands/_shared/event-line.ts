import type { Event } from "../../engine/state.ts";
import { cut } from "../../engine/text.ts";
import { paint, type STYLES } from "../_core/lines.ts";

type Style = (typeof STYLES)[number];

/** The steps of a task's life, in a person's words. Other records go by their action. */
const STEPS: Readonly<Record<string, [word: string, style: Style, tell?: (event: Event) => string]>> = {
  "run.start": ["started", "cyan", ({ detail }) => detail.replace(/^R-\d+ /, "")],
  "run.end": ["ended", "yellow", ({ detail }) => detail.replace(/^R-\d+ /, "")],
  "task.finish": ["says", "plain", ({ detail }) => `"${cut(detail, 100)}"`],
  "task.fail": ["sent back", "red"],
  "task.block": ["blocked", "red"],
  "selfcheck": ["checked", "green", () => "the self-check passed"],
  "selfcheck.fail": ["sent back", "red"],
  "selfcheck.base-red": ["sent back", "yellow"],
  "selfcheck.base-wait": ["waiting", "yellow"],
  "task.resume": ["resumed", "cyan"],
  "commit.reject": ["sent back", "red"],
  "review.pass": ["approved", "green", ({ actor }) => `by ${actor}`],
  "review.fail": ["sent back", "red", ({ actor, detail }) => `by ${actor}: ${detail.replace(/ VERDICT: fail$/, "")}`],
  "land.conflict": ["sent back", "yellow"],
  "land.fail": ["sent back", "red"],
  "land.empty": ["sent back", "red"],
  "land.rewritten": ["sent back", "yellow"],
  "review.void": ["sent back", "yellow"],
  "task.outdated": ["sent back", "yellow"],
  "pr.merge": ["landed", "green", ({ detail }) => detail.replace(/.* -> /, "on ")],
  "task.done": ["done", "green"],
  "message.send": ["message", "magenta", ({ actor, detail }) => `from ${actor} ${detail}`],
  "criteria.verify": ["criterion", "blue"],
  "tests.run": ["tests", "blue"],
};

/** Bookkeeping that the lines around it already tell of. */
const QUIET =
  /^(run\.session|agent\.add|task\.(claim|add)|review\.claim|pr\.open|land\.(begin|done)|(branch|check|archive)\.|message\.deliver)/;

/** A ledger record as one line of progress, unless it is not worth one. */
export function eventLine(event: Event): string | undefined {
  const { ts, action, target, detail } = event;
  if (QUIET.test(action) || (action === "run.end" && detail.endsWith(" completed"))) return undefined;
  const [word, style, tell] = Object.hasOwn(STEPS, action) ? STEPS[action] : [action, "plain" as const];
  const time = new Date(ts).toTimeString().slice(0, 8);
  return `${paint("dim", time)}  ${target.padEnd(16)}  ${paint(style, word.padEnd(9))}  ${
    cut(tell?.(event) ?? detail, 160)
  }`;
}
