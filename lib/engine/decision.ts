import { type Kind, kind } from "./state.ts";

export const DECISION_KINDS = ["technical", "governance", "redline", "tribunal", "scope", "cost", "process"] as const;
export const DECISION_STATUSES = ["proposed", "accepted", "superseded", "rejected"] as const;

/** What was decided, and on what evidence. An imported one may have any `kind` and `status`. */
export interface Decision {
  /** `D-20270102-Architect`, then `-2`, `-3`, ... */
  id: string;
  kind: string;
  status: string;
  title: string;
  /** Who decided. */
  agent: string;
  role: string;
  /** Everyone who had a say, when that is more than `agent`. */
  deciders: string;
  task: string | null;
  context: string;
  options: string;
  decision: string;
  why: string;
  evidence: string;
  /** What would prove it wrong. */
  falsify: string;
  consequences: string;
  rev: string;
  created: string;
}

/** A new decision, less what each must be given. */
export const NEW_DECISION: Pick<
  Decision,
  "deciders" | "task" | "context" | "options" | "why" | "falsify" | "consequences" | "rev"
> = { deciders: "", task: null, context: "", options: "", why: "", falsify: "", consequences: "", rev: "" };

export const DECISIONS: Kind<Decision> = kind<Decision>("decision", NEW_DECISION);
