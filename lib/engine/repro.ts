import { artifactSuffix } from "./evidence.ts";
import { refuseUnlessForced } from "./override.ts";
import { Refusal } from "./refusal.ts";
import { type Repro, REPROS } from "./repro-record.ts";
import { type Draft, put } from "./state.ts";
import { resolveTask } from "./task-handle.ts";

/** Stores the proof of a defect on its task. */
export function recordRepro(draft: Draft, fields: Omit<Repro, "by" | "at">): Repro {
  const { ref, role } = resolveTask(draft, fields.task);
  const repro = { ...fields, by: draft.actor.name, at: draft.now };
  const detail = `${repro.post.kind}: fail @${repro.preRev.slice(0, 12)} -> pass @${repro.postRev.slice(0, 12)}` +
    artifactSuffix(repro.artifacts);
  draft.record({ action: "tests.repro", target: ref, role, detail, rev: repro.postRev }, put(REPROS, ref, repro));
  return repro;
}

/** A proof in someone's words. */
export interface ToldRepro extends Pick<Repro, "task" | "preRev" | "postRev" | "artifacts"> {
  preEvidence: string;
  postEvidence: string;
  force?: string;
}

/** Stores a proof that was not run. It cannot come from a launched agent, nor replace one that was run. */
export function attestRepro(draft: Draft, { preEvidence, postEvidence, force, ...fields }: ToldRepro): Repro {
  const runIt = `Have it run: teamwork tests repro ${fields.task} --command CMD`;
  if (draft.actor.launched) throw new Refusal("launched-agent", "a launched agent's word is no proof", runIt);
  if (!/fail/i.test(preEvidence)) throw new Refusal("bad-repro", "--pre-evidence shows no failing run", runIt);
  if (!/pass/i.test(postEvidence)) throw new Refusal("bad-repro", "--post-evidence shows no passing run", runIt);
  if (draft.get(REPROS, fields.task)?.post.kind === "executed") {
    const refusal = new Refusal("already-proved", `${fields.task} has a proof that was run`, runIt);
    refuseUnlessForced(draft, force, fields.task, refusal);
  }
  const { name: by } = draft.actor;
  return recordRepro(draft, {
    ...fields,
    pre: { kind: "attested", by, text: preEvidence, rev: fields.preRev },
    post: { kind: "attested", by, text: postEvidence, rev: fields.postRev },
  });
}
