import { refuseLaunched } from "./actor.ts";
import { Refusal } from "./refusal.ts";
import { defined, type Draft, type Kind, kind, put, type State } from "./state.ts";
import { OPEN, TASKS } from "./task.ts";

/** The team's gates. They live in the ledger, where no branch can change them. */
export interface Policy {
  /** The branch that work lands on; `null` without git. */
  base: string | null;
  /** Every task must pass this command. */
  check: string | null;
  /** Stands in for `check` at self-check. */
  quickCheck: string | null;
  /** Prepares a worktree, such as `npm ci`. */
  setup: string | null;
  /** Globs of ignored files that each worktree gets a copy of. */
  copy: string[];
  /** Globs of protected paths; `null` means the built-in ones. */
  protect: string[] | null;
  /** Globs of the paths whose secret-like text may land, such as test fixtures. */
  allowSecrets: string[];
  /** How often a red check is run again before anyone is blamed. */
  retries: number;
  /** Whose identity commits carry. */
  author: "role" | "user";
  checkTimeoutSeconds: number;
  /** How many checks run at once; `null` means one per core. */
  checkPlaces: number | null;
}

const DEFAULTS: Policy = {
  base: null,
  check: null,
  quickCheck: null,
  setup: null,
  copy: [],
  protect: null,
  allowSecrets: [],
  retries: 0,
  author: "role",
  checkTimeoutSeconds: 1800,
  checkPlaces: null,
};

const POLICY: Kind<Policy> = kind<Policy>("policy", DEFAULTS);

/** The team's policy. */
export function policyOf(state: State): Policy {
  return state.get(POLICY, "policy") ?? DEFAULTS;
}

/** Changes the policy. The user may, and so may a CEO that was not launched and is the author of no open task. */
export function setPolicy(draft: Draft, fields: Partial<Policy>): Policy {
  refuseLaunched(draft.actor, "change the policy");
  if (!["user", "system", "ceo"].includes(draft.actor.role)) {
    throw new Refusal("not-allowed", `${draft.actor.name} cannot change the policy`, "Ask the user or the CEO.");
  }
  const policy = { ...policyOf(draft), ...defined(fields) };
  if (JSON.stringify(policy) === JSON.stringify(policyOf(draft))) return policy;
  if (
    draft.actor.role === "ceo" &&
    draft.list(TASKS, { role: "ceo", status: OPEN }).some(({ authors }) => authors.length > 0)
  ) {
    throw new Refusal(
      "not-allowed",
      `${draft.actor.name} cannot change the gates of its own open work`,
      "Ask the user.",
    );
  }
  const detail = JSON.stringify(defined(fields));
  draft.record({ action: "policy.set", target: "policy", detail }, put(POLICY, "policy", policy));
  return policy;
}
