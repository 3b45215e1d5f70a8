import { refuseLaunched } from "./actor.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { type Draft, type Kind, kind, put } from "./state.ts";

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

/** Throws the refusal, unless `force` gives a reason: then it records the override and lets the rule go on. */
export function refuseUnlessForced(draft: Draft, force: string | undefined, target: string, refusal: Refusal): void {
  if (!force) throw refusal;
  refuseLaunched(draft.actor, "use --force");
  if (force.trim() === "") {
    throw new Refusal("empty-reason", "--force needs a reason", 'Write it as: --force "why"', EXIT.usage);
  }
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
