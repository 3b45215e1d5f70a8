/**
 * What `audit` looks for, most serious first. A `problem` fails the audit until its cause is gone. So does a `fact`,
 * but nothing can undo one, so the user may accept it. A `note` fails nothing.
 */
export const FINDING_KINDS = {
  "ledger": "problem",
  "anchor": "fact",
  "not-reproduced": "fact",
  "unproven": "fact",
  "artifact": "fact",
  "unlanded-commit": "fact",
  "lost-landing": "fact",
  "override": "problem",
  "red-line": "problem",
  "dispute": "problem",
  "failing-test": "problem",
  "blocked": "problem",
  "stale": "problem",
  "duplicate": "problem",
  "missing-skill": "problem",
  "large-file": "fact",
  "broken-link": "problem",
  "accepted-anchor": "note",
  "not-replayed": "note",
  "awaiting-review": "note",
  "unknown-holder": "note",
  "shared-command": "note",
  "draft-skill": "note",
  "link-style": "note",
} as const;

export type FindingKind = keyof typeof FINDING_KINDS;

/** One fact about one record, file or commit. */
export interface AuditFinding {
  kind: FindingKind;
  subject: string;
  message: string;
}

/** Makes a finding. */
export function finding(kind: FindingKind, subject: string, message: string): AuditFinding {
  return { kind, subject, message };
}
