import { formatDependency } from "../../engine/dependencies.ts";
import { describeEvidence } from "../../engine/evidence.ts";
import { folderName } from "../../engine/names.ts";
import { REPROS } from "../../engine/repro-record.ts";
import type { State } from "../../engine/state.ts";
import { type Judgement, OPEN, type Task, TASKS } from "../../engine/task.ts";
import { artifactsOf, artifactsText, evidenceText } from "./evidence.ts";
import { grammarOf, type Section } from "./markdown.ts";
import { type Codec, day, fieldsOf, type View } from "./view.ts";

function outcome(judgement: Judgement | null): string {
  return judgement ? `${judgement.result}ed` : "pending";
}

function taskSection(task: Task, state: State): Section {
  const { selfcheck, verdict } = task;
  const repro = task.bug ? state.get(REPROS, task.ref) : undefined;
  const fields = fieldsOf({
    priority: task.priority,
    status: task.status,
    deps: task.deps.map(formatDependency).join(", "),
    shared: task.shared,
    tags: task.tags.join(","),
    area: task.area,
    kind: task.bug ? "bug" : "",
    repro: repro &&
      `pre @${repro.preRev} -> ${describeEvidence(repro.pre)} | post @${repro.postRev} -> ${
        describeEvidence(repro.post)
      }`,
    repro_artifacts: repro && artifactsText(repro.artifacts),
    repro_by: repro?.by,
    review: task.review ? "required" : "na",
    review_status: task.review || verdict ? outcome(verdict) : "na",
    self_check: outcome(selfcheck),
    self_note: selfcheck &&
      `[${selfcheck.result}] ${[selfcheck.note, evidenceText(selfcheck.evidence)].filter(Boolean).join(" | ")}`,
    self_artifacts: selfcheck && artifactsText(artifactsOf(selfcheck.evidence)),
    reviewer: verdict?.by,
    review_claim: task.reviewClaim?.by,
    review_claim_ts: task.reviewClaim?.at,
    review_evidence: verdict && (evidenceText(verdict.evidence) || verdict.note),
    review_artifacts: verdict && artifactsText(artifactsOf(verdict.evidence)),
    claimed_by: task.claimedBy,
    branch: task.branch,
    base: task.base,
    worktree: task.worktree,
    pr: task.pr,
    merge_commit: task.mergeCommit,
    review_fails: task.attempts,
    evidence: task.evidence.length > 0 ? evidenceText(task.evidence) : "",
    findings: task.findings.join(" | "),
    created: day(task.created),
    updated: day(task.updated),
    key: task.key,
    check: task.check,
    owns: task.owns.join(", "),
    feedback: task.feedback,
    result: task.result,
  });
  return { id: task.id, label: task.title, fields, body: task.body };
}

export const TASK_CODEC: Codec<Task> = {
  kind: TASKS,
  grammar: grammarOf("T-\\d+", "body"),
  recordId: (task) => task.ref,
  section: taskSection,
};

/** A role's queue. When not all of it fits, it shows the open tasks that come first. */
export function queueView(role: string): View<Task> {
  return {
    file: `Roles/${folderName(role)}/TaskQueue.md`,
    title: `Task queue of ${role}`,
    command: `task list ${role}`,
    codec: TASK_CODEC,
    filter: { role, order: "priority" },
    excerpt: { status: OPEN },
  };
}
