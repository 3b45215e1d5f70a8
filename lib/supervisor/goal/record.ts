import { CRITERIA } from "../../engine/criteria.ts";
import { type Draft, type Kind, kind, put, type State } from "../../engine/state.ts";

/** What `run` keeps between its steps, so that it can be continued. */
export interface Pursuit {
  /** The last ledger record before `run` gave the team its goal; `null` where a plan did. */
  since: number | null;
  /** The branch that the goal's own branch was cut from. */
  cutFrom: string | null;
  /** The commands that last passed on the untouched base, or whose failure the user accepted. */
  baseline: string | null;
  /** A plan that awaits confirmation, and how many tasks and criteria the team had when it was written. */
  pending: { text: string; basis: number } | null;
  /** How long `run` has worked on the goal, over all its starts. */
  elapsedMs: number;
}

const NEW_PURSUIT: Pursuit = { since: null, cutFrom: null, baseline: null, pending: null, elapsedMs: 0 };
const PURSUIT: Kind<Pursuit> = kind<Pursuit>("pursuit", NEW_PURSUIT);

/** Where `run` stands with this team. */
export function pursuitOf(state: State): Pursuit {
  return state.get(PURSUIT, "goal") ?? NEW_PURSUIT;
}

/** Whether the goal has a criterion that the user confirmed. One from before the goal says nothing about it. */
export function isPlanned(state: State): boolean {
  const { since } = pursuitOf(state);
  const isOwn = since === null ||
    state.events({ actionPrefix: "criteria.add", actor: "user", after: since, limit: 1 }).length > 0;
  return isOwn && state.count(CRITERIA) > 0;
}

/** Records a step of `run`, such as `goal.baseline`. */
export function notePursuit(draft: Draft, step: string, detail: string, fields: Partial<Pursuit>): void {
  const entry = { action: `goal.${step}`, target: "goal", detail };
  draft.record(entry, put(PURSUIT, "goal", { ...pursuitOf(draft), ...fields }));
}
