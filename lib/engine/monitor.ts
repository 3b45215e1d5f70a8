import type { HarnessChoice } from "./harness-choice.ts";
import { Refusal } from "./refusal.ts";
import { type Draft, type Kind, kind, put, type State } from "./state.ts";

/** The role of the agents that monitors launch. */
export const MONITOR_ROLE = "monitor";

/** A command that is run at intervals, and an agent that is launched when its output changes. Its id is its name. */
export interface Monitor {
  name: string;
  poll: string;
  everySeconds: number;
  /** Fire only when this regular expression starts to match, and not on every change. */
  match: string | null;
  harness: HarnessChoice;
  prompt: string;
  created: string;
}

/** One time that a monitor fired, or could not poll. */
export interface Firing {
  id: string;
  /** The monitor's name. */
  key: string;
  /** `ok`: its agent ran to the end. `skipped`: no agent could be launched. */
  status: "ok" | "failed" | "skipped" | "poll-failed";
  run: string | null;
  error: string | null;
  at: string;
}

export const MONITORS: Kind<Monitor> = kind<Monitor>("monitor");
const FIRINGS: Kind<Firing> = kind<Firing>("firing");

/** The monitor of this name, or a refusal. */
export function requireMonitor(state: State, name: string): Monitor {
  const monitor = state.get(MONITORS, name);
  if (monitor) return monitor;
  throw new Refusal("unknown-monitor", `there is no monitor "${name}"`, "List them with: teamwork monitors list");
}

/** A monitor's firings, newest first, without those of an earlier one of its name. */
export function firingsOf(state: State, { name, created }: Monitor, limit: number): Firing[] {
  return state.list(FIRINGS, { key: name, order: "newest", limit }).filter(({ at }) => at >= created);
}

/** Records how a firing went. */
export function recordFiring(draft: Draft, name: string, outcome: Pick<Firing, "status" | "run" | "error">): void {
  const id = draft.nextId(FIRINGS, "M");
  const entry = { action: "monitor.fire", target: name, detail: outcome.status };
  draft.record(entry, put(FIRINGS, id, { id, key: name, ...outcome, at: draft.now }));
}
