import { refuseLaunched } from "./actor.ts";
import { refuseUnlessForced } from "./override.ts";
import { EXIT, Refusal } from "./refusal.ts";
import type { Draft, State } from "./state.ts";
import { STATUSES, TASKS } from "./task.ts";

/** A change that makes STOP easier to reach. */
export interface Weakening {
  /** What is being done, such as `remove AC-1`. */
  act: string;
  target: string;
  /** The roles that may do it, besides `user`. */
  allowed: readonly string[];
  /** The roles whose work the gate judges. */
  judged: readonly string[];
  force?: string;
  exitCode?: number;
}

function hasWorked(state: State, role: string): boolean {
  return state.count(TASKS, { role, status: STATUSES.filter((status) => status !== "todo") }) > 0;
}

/** Refuses a weakening by a launched agent, and unless it is forced, by an author or a role that has no say. */
export function guardWeakening(draft: Draft, { act, target, allowed, judged, force, exitCode }: Weakening): void {
  const { name, role } = draft.actor;
  refuseLaunched(draft.actor, act);
  if (role === "user") return;
  const hasSay = allowed.includes(role);
  if (hasSay && !(judged.includes(role) && hasWorked(draft, role))) return;
  const message = `${name} cannot ${act}${hasSay ? ": it judges that role's own work" : ""}`;
  const hint = `Ask ${["the user", ...allowed.filter((other) => other !== role)].join(" or ")}.`;
  refuseUnlessForced(draft, force, target, new Refusal("not-allowed", message, hint, exitCode ?? EXIT.error));
}
