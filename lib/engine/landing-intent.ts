import { EXIT, Refusal } from "./refusal.ts";
import { type Kind, kind, type State } from "./state.ts";

/** One task's part in a landing. */
export interface Landed {
  task: string;
  /** The approved commit of its branch. */
  commit: string;
  mergeCommit: string;
  keepBranch: boolean;
}

/** A checked landing that is about to move the base. It outlives a crash, so that the next command can settle it. */
export interface LandingIntent {
  base: string;
  from: string;
  to: string;
  tasks: Landed[];
  /** Whether `to` holds the archive entries. */
  archived: boolean;
  /** The earlier entries that it holds too. */
  carried: string[];
}

/** There is at most one, under this id. */
export const INTENT_ID = "landing";
export const LANDING_INTENT: Kind<LandingIntent> = kind<LandingIntent>("landing");

/** Refuses to move a task whose commit may reach the base at any moment. */
export function refuseWhileLanding(state: State, ref: string): void {
  if (!state.get(LANDING_INTENT, INTENT_ID)?.tasks.some(({ task }) => task === ref)) return;
  const hint = "Let that finish first. To see what holds it up, run: teamwork pr merge --all";
  throw new Refusal("landing", `${ref} is being landed`, hint, EXIT.gate);
}
