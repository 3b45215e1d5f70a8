import { type Kind, kind } from "./state.ts";

/** An action that an agent refused to take. The team cannot stop while it is open. */
export interface RedLine {
  /** `RL-2027-01-02`, then `-2`, `-3`, ... */
  id: string;
  status: "open" | "closed";
  /** Who reported it. */
  agent: string;
  role: string;
  action: string;
  why: string;
  alternative: string;
  /** What the user allowed, in the reporter's words. */
  authorized: string;
  closedBy: string | null;
  /** Why it was closed. */
  reason: string;
  created: string;
}

/** A new red line, less what each must be given. */
export const NEW_RED_LINE: Pick<RedLine, "alternative" | "authorized" | "closedBy" | "reason"> = {
  alternative: "",
  authorized: "",
  closedBy: null,
  reason: "",
};

export const RED_LINES: Kind<RedLine> = kind<RedLine>("red-line", NEW_RED_LINE);
