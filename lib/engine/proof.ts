import type { Attested, Executed } from "./evidence.ts";

/** A run of a command, and the code that it ran on. */
export interface Proof {
  executed: Executed;
  /** Names the code that was run. The proof is fresh while the base has the same fingerprint. */
  fingerprint: string;
}

/** What backs the status of a criterion or a test record. */
export interface Backing {
  executed: Executed | null;
  /** The fingerprint of the code that `executed` ran on. */
  fingerprint: string | null;
  attested: Attested | null;
  /** Who last verified or ran it, and when. */
  by: string | null;
  at: string | null;
}

/** The backing of a record that nobody has verified or run. */
export const UNBACKED: Backing = { executed: null, fingerprint: null, attested: null, by: null, at: null };

/** Whether this very command passed on the code that the base has now. */
export function isFresh({ executed, fingerprint }: Backing, command: string, base: string): boolean {
  return executed?.outcome === "pass" && executed.command === command && fingerprint === base;
}
