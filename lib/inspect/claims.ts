import { PASSES } from "../engine/check-passes.ts";
import { CRITERIA } from "../engine/criteria.ts";
import type { Artifact, Evidence } from "../engine/evidence.ts";
import { REPROS } from "../engine/repro-record.ts";
import type { State } from "../engine/state.ts";
import type { Task } from "../engine/task.ts";
import { TEST_RECORDS } from "../engine/test-records.ts";

/** A record's statement that a command passes at a revision. The revision is empty if it names none. */
export interface Claim {
  subject: string;
  command: string;
  revision: string;
}

/** A file whose hash a record holds. */
export interface Exhibit extends Artifact {
  subject: string;
}

/** What the records claim, and the files that they rest on. */
export function claimsOf(state: State, tasks: readonly Task[]): { claims: Claim[]; exhibits: Exhibit[] } {
  const claims: Claim[] = [];
  const exhibits: Exhibit[] = [];
  const keep = (subject: string, artifacts: readonly Artifact[] = []): void => {
    for (const artifact of artifacts) exhibits.push({ ...artifact, subject });
  };
  const add = (
    subject: string,
    evidence: Evidence | null,
    passed: boolean,
    implied: { revision?: string | null; command?: string | null } = {},
  ): void => {
    if (!evidence) return;
    const isExecuted = evidence.kind === "executed";
    keep(subject, isExecuted ? [evidence.output] : evidence.artifacts);
    const command = isExecuted ? evidence.outcome === "pass" && evidence.command : evidence.replay || implied.command;
    const revision = isExecuted ? evidence.commit : evidence.rev || implied.revision || "";
    if (passed && command) claims.push({ subject, command, revision });
  };

  for (const { ref, status, evidence, selfcheck, verdict, mergeCommit } of tasks) {
    if (status === "dropped") continue;
    for (const one of evidence) add(ref, one, true, { revision: mergeCommit });
    for (const { evidence, result, commit } of [selfcheck, verdict].filter((judgement) => judgement !== null)) {
      for (const one of evidence) add(ref, one, result === "pass", { revision: commit ?? mergeCommit });
    }
  }
  for (const { task, pre, post, postRev, artifacts } of state.list(REPROS)) {
    keep(task, artifacts);
    add(task, pre, false);
    add(task, post, true, { revision: postRev });
  }
  for (const { id, status, executed, attested, check } of state.list(CRITERIA)) {
    for (const one of [executed, attested]) add(id, one, status === "verified", { command: executed ? null : check });
  }
  for (const { id, status, executed, attested, command } of state.list(TEST_RECORDS)) {
    for (const one of [executed, attested]) add(id, one, status === "passing", { command: executed ? null : command });
  }
  // The checks of merged trees belong to no task.
  const claimed = new Set(claims.map(({ revision, command }) => `${revision} ${command}`));
  for (const pass of state.list(PASSES)) {
    if (!claimed.has(`${pass.commit} ${pass.command}`)) add(pass.commit.slice(0, 7), pass, true);
  }
  return { claims, exhibits };
}
