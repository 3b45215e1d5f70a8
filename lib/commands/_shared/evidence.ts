import { outputTail } from "../../checks/output.ts";
import { describeEvidence, type Executed } from "../../engine/evidence.ts";
import type { Backing } from "../../engine/proof.ts";
import { clip } from "../../engine/text.ts";
import type { Team } from "../../store/team.ts";

/** What backs a record, a line for each kind of evidence. */
export function backingLines({ executed, attested }: Backing, full = false): string[] {
  return [executed, attested].flatMap((evidence) => evidence ? describeEvidence(evidence) : [])
    .map((line) => `  ${full ? line : clip(line)}`);
}

/** The end of a run's output if it did not pass, and otherwise nothing. */
export function redOutput(team: Team, executed: Executed | null): string {
  return executed && executed.outcome !== "pass" ? outputTail(team, executed) : "";
}
