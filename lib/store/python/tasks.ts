import { refuseUnlessForced } from "../../engine/override.ts";
import { LIVE_PR, NEW_PULL_REQUEST, PULL_REQUESTS } from "../../engine/pull-request.ts";
import { Refusal } from "../../engine/refusal.ts";
import { REPROS } from "../../engine/repro-record.ts";
import { type Draft, put, type State } from "../../engine/state.ts";
import { type Judgement, NEW_TASK, PRIORITIES, STATUSES, type Task, TASKS } from "../../engine/task.ts";
import { teamRecord } from "../../engine/team.ts";
import { REVIEWS_VIEW } from "../views/reviews.ts";
import { TASK_CODEC } from "../views/tasks.ts";
import { linkTasks } from "./dependencies.ts";
import { agentNamed, roleNamed, sourcesByRole } from "./roster.ts";
import { attested, paddedId, recordImport, renumbered, type Source, sourcesIn } from "./source.ts";
import type { Workspace } from "./workspace.ts";

/** The ref of the one task that a bare id or a ref can mean, else the text as it is. */
export function taskNamed(state: State, typed: string | null, roles: readonly string[]): string | null {
  if (typed === null) return null;
  const refs = roles.map((role) => `${role}:${paddedId(typed.toUpperCase())}`).filter((ref) => state.get(TASKS, ref));
  return refs.length === 1 ? refs[0] : typed;
}

/** A gate that was forced before the import must be accepted like any other. */
export function importForce(draft: Draft, source: Source, target: string): void {
  const gate = new Refusal("imported", "a gate was forced before the import", "");
  if (source.text("forced") !== "") refuseUnlessForced(draft, source.text("forced"), target, gate);
}

/** Records the pull requests. They come before the tasks, whose state depends on them. */
export function importPullRequests(draft: Draft, { files }: Workspace): void {
  const { file, codec } = REVIEWS_VIEW;
  for (const source of renumbered(sourcesIn(file, files.get(file), codec.grammar))) {
    const role = roleNamed(draft, source.optional("role") ?? source.optional("author") ?? "developer");
    recordImport(draft, codec, source, {
      ...NEW_PULL_REQUEST,
      id: source.id,
      title: source.section.label || "PR",
      status: source.choice("status", [...LIVE_PR, "merged", "closed"]) ?? "open",
      task: `${role}:${paddedId(source.text("task"))}`,
      role,
      author: agentNamed(draft, source.optional("author")) ?? role,
      branch: source.text("branch"),
      base: source.optional("base") ?? "main",
      summary: source.text("summary"),
      reviewer: agentNamed(draft, source.optional("reviewer")),
      mergeCommit: source.optional("merge_commit"),
      opened: source.time("opened", draft.now),
      updated: source.time("updated", draft.now),
    });
  }
}

/** It names no commit, so it vouches for no branch: work that has yet to land goes back to its self-check. */
function judgement(source: Source, by: string, at: string, [status, text, files]: string[]): Judgement | null {
  const result = source.choice(status, ["passed", "failed"]);
  if (!result) return null;
  const evidence = source.text(text) ? [attested(by, source.text(text), { artifacts: source.artifacts(files) })] : [];
  const note = status === "review_status" && result === "failed" ? source.text("findings") : "";
  return { result: result === "passed" ? "pass" : "fail", by, commit: null, note, evidence, at };
}

/** The file names only the last holder. The PR and the old ledger know of earlier ones, who must not review it. */
function authorsOf(state: State, source: Source, role: string): string[] {
  const holders = state.events({ target: source.section.id })
    .filter((event) => event.role === role && ["task.claim", "branch.start", "pr.open"].includes(event.action));
  const names = [
    ...holders.map(({ actor }) => actor),
    ...state.list(PULL_REQUESTS, { task: `${role}:${source.id}` }).map(({ author }) => author),
    ...source.text("status", "todo") === "todo" ? [] : [source.text("claimed_by")],
  ];
  return [...new Set(names.filter(Boolean).map((name) => agentNamed(state, name)!))];
}

function taskOf(state: State, source: Source, role: string, branches: Set<string>): Task {
  const ref = `${role}:${source.id}`;
  const claimedBy = agentNamed(state, source.optional("claimed_by"));
  const reviewClaim = agentNamed(state, source.optional("review_claim"));
  const updated = source.time("updated", state.now);
  const pr = source.optional("pr") && paddedId(source.text("pr"));
  const branch = source.optional("branch");
  const typed = source.choice("status", STATUSES) ?? (source.text("status") === "" ? "todo" : "blocked");
  // The Python tool calls a task done at its verdict, even if its branch then fails to merge.
  const hasLivePr = !!pr && LIVE_PR.some((live) => state.get(PULL_REQUESTS, pr)?.status === live);
  const isUnlanded = !!branch && branches.has(branch) && (typed === "review" || (typed === "done" && hasLivePr));
  const status = isUnlanded ? "selfcheck" : typed;
  const lands = teamRecord(state).git && (branch !== null || !["selfcheck", "review", "done"].includes(status));
  const findings = source.text("findings").split(" | ").filter(Boolean);
  const reviewer = agentNamed(state, source.optional("reviewer")) ?? "unknown";
  return {
    ...NEW_TASK,
    ref,
    id: source.id,
    role,
    title: source.section.label || "task",
    body: source.section.body,
    priority: source.choice("priority", PRIORITIES) ?? "P2",
    status,
    tags: source.list("tags"),
    shared: source.text("shared"),
    area: source.text("area"),
    bug: source.text("kind") === "bug",
    checkout: lands ? "worktree" : "shared",
    land: lands,
    review: source.text("review") !== "na",
    claimedBy,
    authors: authorsOf(state, source, role),
    attempts: Math.max(source.integer("review_fails"), 0),
    findings,
    feedback: status === "done" ? null : findings.at(-1) ?? null,
    evidence: source.text("evidence") ? [attested(claimedBy, source.text("evidence"))] : [],
    branch,
    base: source.optional("base"),
    worktree: source.optional("worktree"),
    pr,
    selfcheck: judgement(source, claimedBy ?? role, updated, ["self_check", "self_note", "self_artifacts"]),
    verdict: isUnlanded
      ? null
      : judgement(source, reviewer, updated, ["review_status", "review_evidence", "review_artifacts"]),
    reviewClaim: reviewClaim === null ? null : { by: reviewClaim, at: source.time("review_claim_ts", state.now) },
    mergeCommit: source.optional("merge_commit"),
    created: source.time("created", state.now),
    updated,
  };
}

function importRepro(draft: Draft, source: Source, { ref, role, updated }: Task): void {
  const match = /^pre @(\S*) -> (.*?) \| post @(\S*) -> (.*)$/.exec(source.text("repro"));
  if (!match) return;
  const [, preRev, pre, postRev, post] = match;
  const by = agentNamed(draft, source.optional("repro_by")) ?? role;
  const artifacts = source.artifacts("repro_artifacts");
  const repro = {
    task: ref,
    by,
    preRev,
    postRev,
    pre: attested(by, pre),
    post: attested(by, post),
    artifacts,
    at: updated,
  };
  draft.record({ action: "import.repro", target: ref, role }, put(REPROS, ref, repro));
}

/** Records every queue. */
export function importTasks(draft: Draft, workspace: Workspace): void {
  const found = [...sourcesByRole(draft, workspace, ["TaskQueue.md"], TASK_CODEC.grammar)].flatMap(([role, sources]) =>
    renumbered(sources.filter(({ section }) => section.label + section.body !== ""))
      .map((source) => ({ source, task: taskOf(draft, source, role, workspace.branches) }))
      .sort((one, other) => Number(one.task.id.slice(2)) - Number(other.task.id.slice(2)))
  );
  linkTasks(draft, new Map(found.map(({ source, task }) => [task, source.text("deps")])));
  for (const { source, task } of found) {
    importRepro(draft, source, task);
    recordImport(draft, TASK_CODEC, source, task);
    importForce(draft, source, task.ref);
  }
}
