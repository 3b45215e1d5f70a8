import { outputTail } from "../../checks/output.ts";
import type { Attested, Evidence, Executed } from "../../engine/evidence.ts";
import type { Team } from "../../store/team.ts";

/** Evidence as the page shows it: what was executed comes with the end of its output. */
export type Shown = Attested | (Executed & { tail: string });

/** Adds the output to each piece of evidence that there is. */
export function withOutput(team: Team, evidence: readonly (Evidence | null)[]): Shown[] {
  return evidence.filter((one) => one !== null)
    .map((one) => one.kind === "executed" ? { ...one, tail: outputTail(team, one) } : one);
}
