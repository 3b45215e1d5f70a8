import { artifactSuffix, type Attested, type Evidence } from "./evidence.ts";
import { refuseUnlessForced } from "./override.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { reviewerRefusal } from "./review-claim.ts";
import { reviewsOfSubmission } from "./reviewers.ts";
import { RUNS } from "./run.ts";
import type { Draft } from "./state.ts";
import { selfcheckCommand } from "./task-commands.ts";
import { sendBack, type Setback } from "./task-return.ts";
import { finishIfNothingLands, judgement, openPullRequest } from "./task-submit.ts";
import { changeTask, isSelfchecked, mustLand, OPEN, submittedCommit, type Task } from "./task.ts";
import { cut, sample } from "./text.ts";

/** What a reviewer says of a task. */
export interface Verdict {
  result: "pass" | "fail";
  /** The commit that the reviewer was shown. Left out, it is the one that was submitted. */
  commit?: string | null;
  /** The evidence of a pass, or the findings of a failure. */
  note: string;
  /** Why the flagged changes to protected paths are right. */
  acceptProtected?: string;
  attachments?: Pick<Attested, "baseline" | "replay" | "artifacts">;
  /** Further gates that the caller found closed. They come after those on who may judge. */
  gates?: readonly Refusal[];
  force?: string;
}

/** The setback of a task whose branch is not at the commit that was checked. */
export function branchMoved(task: Task, tip: string | undefined): Setback {
  const checked = submittedCommit(task)?.slice(0, 7);
  const reason = tip === undefined
    ? `The branch ${task.branch} is gone.${checked ? ` To restore it: git branch ${task.branch} ${checked}` : ""}`
    : `The branch ${task.branch} moved to ${tip.slice(0, 7)}, which has passed no self-check and no review.`;
  return { action: "review.void", reason, costsAttempt: false };
}

/** Whether a pass by this actor sends a finished task that kept to its branch on to the base. */
function promotes({ actor }: Draft, task: Task, { result }: Verdict): boolean {
  const isKept = task.status === "done" && !task.land && task.branch !== null;
  return isKept && actor.role === "user" && result === "pass";
}

/** A launched reviewer saw what was submitted when its run began, and nothing else. */
function sawSubmission(draft: Draft, task: Task, { commit }: Verdict): boolean {
  const submitted = submittedCommit(task);
  if (
    commit !== undefined && commit !== submitted && !(commit && commit.length >= 7 && submitted?.startsWith(commit))
  ) {
    return false;
  }
  const [run] = draft.actor.launched ? draft.list(RUNS, { agent: draft.actor.name, order: "newest", limit: 1 }) : [];
  return !run || reviewsOfSubmission(draft, task).some(({ id }) => id === run.id);
}

function admit(draft: Draft, task: Task, verdict: Verdict): void {
  const refusal = reviewerRefusal(draft, task, draft.actor);
  if (refusal) throw refusal;
  const { ref, role, id, status } = task;
  if (!OPEN.includes(status) && !promotes(draft, task, verdict)) {
    const hint = task.mergeCommit
      ? `To undo it, run: teamwork revert ${ref}`
      : `To reopen it, run: teamwork task set ${role} ${id} --status todo`;
    throw new Refusal("not-in-review", `${ref} is ${status}`, hint, EXIT.gate);
  }
  if ((status !== "review" && status !== "done") || !isSelfchecked(task)) {
    const runner = status === "selfcheck" ? "Wait while the supervisor runs its checks. Without one, its" : "Its";
    const hint = `${runner} author must run: ${selfcheckCommand(task)}`;
    const gate = new Refusal("not-in-review", `${ref} has not passed its self-check`, hint, EXIT.gate);
    refuseUnlessForced(draft, verdict.force, ref, gate);
  }
  for (const gate of verdict.gates ?? []) refuseUnlessForced(draft, verdict.force, ref, gate);
  if (!sawSubmission(draft, task, verdict)) {
    const message = `the verdict is not for the commit of ${ref} that is now submitted`;
    throw new Refusal("stale-verdict", message, "That commit needs a review of its own.", EXIT.gate);
  }
}

function acceptance(draft: Draft, task: Task, flags: string[], reason: string | undefined): Evidence[] {
  if (flags.length === 0) return [];
  if (reason?.trim()) {
    const entry = { action: "review.protected", target: task.ref, role: task.role };
    draft.record({ ...entry, detail: `${reason} (${sample(flags)})` });
    return [{ kind: "attested", by: draft.actor.name, text: `protected paths accepted: ${reason}` }];
  }
  const message = [`${task.ref} may weaken protected paths:`, ...flags.slice(0, 20)].join("\n");
  const hint = 'Read those changes. If they are right, pass it with: teamwork review ... --accept-protected "REASON"';
  throw new Refusal("protected-paths", message, hint, EXIT.gate);
}

/** Records a verdict on the branch as it is now. A pass is void if that is not the commit that was submitted. */
export function giveVerdict(
  draft: Draft,
  task: Task,
  verdict: Verdict,
  { tip, flags }: { tip: string | undefined; flags: string[] },
): Task {
  admit(draft, task, verdict);
  const { result, note, attachments } = verdict;
  const commit = submittedCommit(task) ?? tip ?? null;
  const evidence: Evidence[] = [{ kind: "attested", by: draft.actor.name, text: note, ...attachments }];
  if (result === "fail") {
    const fields = {
      verdict: judgement(draft, result, { commit, note, evidence }),
      findings: [...task.findings, note],
    };
    return sendBack(draft, task, { action: "review.fail", reason: note, costsAttempt: true, fields });
  }
  if (task.branch !== null && tip !== commit) return sendBack(draft, task, branchMoved(task, tip));
  evidence.push(...acceptance(draft, task, flags, verdict.acceptProtected));
  const detail = cut(note, 150) + artifactSuffix(attachments?.artifacts);
  const approved = changeTask(draft, task, { action: "review.pass", detail, rev: commit ?? "" }, {
    status: "review",
    land: task.land || promotes(draft, task, verdict),
    verdict: judgement(draft, result, { commit, note, evidence }),
    reviewClaim: null,
  });
  if (!mustLand(approved)) return finishIfNothingLands(draft, approved);
  return approved.pr ? approved : openPullRequest(draft, approved);
}
