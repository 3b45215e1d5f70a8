import { refuseLaunched } from "./actor.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { type Draft, type Kind, kind, patch, put, type State } from "./state.ts";

/** A gate that someone passed with `--force`. The team cannot stop until another party accepts it. */
export interface Override {
  id: string;
  status: "unaccepted" | "accepted";
  /** The task, record or file that the gate guarded. */
  target: string;
  /** The refusal that was overridden. */
  gate: string;
  reason: string;
  agent: string;
  role: string;
  created: string;
  acceptedBy: string | null;
}

export const OVERRIDES: Kind<Override> = kind<Override>("override", { acceptedBy: null });

/** Refuses a `--force` that could pass no gate: a launched agent's, or one without a reason. */
export function refuseBadForce({ actor }: Draft, force: string): void {
  refuseLaunched(actor, "use --force");
  if (force.trim() === "") {
    throw new Refusal("empty-reason", "--force needs a reason", 'Write it as: --force "why"', EXIT.usage);
  }
}

/** Throws the refusal, unless `force` gives a reason: then it records the override and lets the rule go on. */
export function refuseUnlessForced(draft: Draft, force: string | undefined, target: string, refusal: Refusal): void {
  if (!force) throw refusal;
  refuseBadForce(draft, force);
  const id = draft.nextId(OVERRIDES, "F");
  const { name: agent, role } = draft.actor;
  draft.record(
    { action: "force", target, detail: `${id} ${refusal.message} FORCED: ${force}` },
    put(OVERRIDES, id, {
      id,
      status: "unaccepted",
      target,
      gate: refusal.message,
      reason: force,
      agent,
      role,
      created: draft.now,
      acceptedBy: null,
    }),
  );
}

/** Whether a gate of this task, record or file has been forced. */
export function wasForced(state: State, target: string): boolean {
  return state.events({ target, actionPrefix: "force", limit: 1 }).length > 0;
}

/** Whether the actor may accept an override: `user` may, and so may any role but the one that forced. */
export function mayAccept({ actor }: Draft, override: Override): boolean {
  return actor.role === "user" || actor.role !== override.role;
}

/** Accepts an override, so that it no longer keeps the team from stopping. */
export function acceptOverride(draft: Draft, override: Override): void {
  refuseLaunched(draft.actor, "accept an override");
  const { id, target, reason, role } = override;
  if (!mayAccept(draft, override)) {
    const hint = "Ask the user or another role to run: teamwork audit --accept";
    throw new Refusal("own-override", `${id} was forced by the ${role} role, which cannot accept it`, hint);
  }
  const accepted = patch(OVERRIDES, id, { status: "accepted", acceptedBy: draft.actor.name });
  draft.record({ action: "audit.accept", target, detail: `${id} ${reason}` }, accepted);
}
