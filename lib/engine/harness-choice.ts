import type { Mode } from "./mode.ts";

/** The user's choice of how an agent is launched. */
export interface HarnessChoice {
  harness: string;
  mode: Mode;
  version?: string;
  /** For the `command` harness, and for an ACP agent that the user names. */
  command?: string;
  model?: string;
  effort?: string;
  profile?: string;
  device?: string;
}
