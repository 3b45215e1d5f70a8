import { runChecks } from "../checks/run-checks.ts";
import type { Identity } from "../engine/actor.ts";
import type { Attested, Evidence, Executed } from "../engine/evidence.ts";
import { refuseUnlessForced } from "../engine/override.ts";
import { policyOf } from "../engine/policy.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { hasRepro, type Repro, REPROS } from "../engine/repro-record.ts";
import type { Draft } from "../engine/state.ts";
import { checksOf, teamCheckOf } from "../engine/task-checks.ts";
import { requireTask } from "../engine/task-handle.ts";
import { sendBack, type Setback } from "../engine/task-return.ts";
import { admitSelfcheck, baseOf, judgement, openPullRequest, passSelfcheck } from "../engine/task-submit.ts";
import { mustLand, OPEN, type Task } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import { forkPoint } from "../git/merge.ts";
import { requireBranch } from "../git/repository.ts";
import type { Team } from "../store/team.ts";
import { failedSelfcheck, type Findings, inspectBranch } from "./branch-gates.ts";
import { type Subject, subjectOf } from "./change-inspection.ts";
import { inheritedRed, returnBlameless } from "./red-base.ts";
import { describeRed, firstRed } from "./red-check.ts";
import { gitOf } from "./team-git.ts";

/** What an author hands in. */
export interface Submission {
  note: string;
  /** What the author says it tested. With no check configured, the self-check rests on this. */
  attested?: Omit<Attested, "kind" | "by">;
  /** The author's own finding that the work is not ready. */
  failed?: boolean;
  /** Runs a defect's proof, where by hand it must be on record. */
  provesRepro?: boolean;
  /** Opens the PR of a task that passes, in the same transaction. */
  opensPullRequest?: boolean;
  force?: string;
  signal?: AbortSignal;
}

/** What was read of the task when its self-check began. */
interface Admitted {
  task: Task;
  commands: string[];
  teamCheck: string | null;
  /** Absent without a branch. */
  subject?: Subject;
  /** Where the checks of a task without a branch run: at this branch's tip, else in the task's folder. */
  base: string | null;
  repro?: Repro;
  proofCommand: string | null;
}

function admit(draft: Draft, ref: string, { attested, failed, provesRepro, force }: Submission): Admitted {
  const task = admitSelfcheck(draft, requireTask(draft, ref), force);
  const commands = checksOf(draft, task);
  if (!failed && !attested?.text && commands.length === 0) {
    throw new Refusal(
      "no-test",
      "no check is configured, so a pass needs --test",
      "Say what you ran, and what it gave.",
    );
  }
  const repro = draft.get(REPROS, ref);
  const proofCommand = (repro?.post.kind === "executed" ? repro.post.command : task.check) ?? policyOf(draft).check;
  const proves = provesRepro && task.branch !== null && proofCommand !== null;
  if (task.bug && !failed && !provesRepro && !hasRepro(draft, ref)) {
    const hint = `Prove it with: teamwork tests repro ${ref} --command COMMAND`;
    refuseUnlessForced(
      draft,
      force,
      ref,
      new Refusal("no-repro", `the defect of ${ref} has no proof`, hint, EXIT.gate),
    );
  }
  return {
    task,
    commands,
    teamCheck: teamCheckOf(draft, task),
    subject: task.branch === null ? undefined : subjectOf(draft, task),
    base: task.checkout === "worktree" && teamRecord(draft).git ? baseOf(draft, task) : null,
    repro,
    proofCommand: proves ? proofCommand : null,
  };
}

/** A task whose own check is the team's has been asked to make it green, so the base is no excuse. */
async function redFindings(
  team: Team,
  { task, teamCheck, subject }: Admitted,
  red: Executed,
  signal?: AbortSignal,
): Promise<Pick<Findings, "setback" | "inherited">> {
  const reason = `A check is red: ${describeRed(team, red)}`;
  if (!subject || red.command !== teamCheck) return { setback: failedSelfcheck(reason) };
  const inherited = task.check === teamCheck ? undefined : await inheritedRed(team, subject.base, red, signal);
  return { setback: failedSelfcheck(reason, { repair: "merge" }), inherited };
}

async function reproSetback(
  team: Team,
  who: Identity,
  { task, subject, repro, proofCommand: command }: Admitted,
  { commit, builtOn }: Findings,
  signal?: AbortSignal,
): Promise<Setback | undefined> {
  if (!subject || !commit || !command) {
    return repro
      ? undefined
      : failedSelfcheck(`The defect has no proof. Run: teamwork tests repro ${task.ref} --command COMMAND`);
  }
  if (repro?.post.kind === "executed" && repro.post.commit === commit) return undefined;
  const preRev = await forkPoint(gitOf(team), commit, [
    `refs/heads/${subject.base}`,
    ...builtOn.map((on) => on.commit),
  ]);
  const { proveRepro } = await import("./repro.ts");
  const { problem } = await proveRepro(team, who, task.ref, { command, preRev, postRev: commit, signal });
  return problem === null ? undefined : failedSelfcheck(problem);
}

async function examine(team: Team, who: Identity, admitted: Admitted, submission: Submission): Promise<Findings> {
  const { task, subject, commands, base } = admitted;
  const { note, failed, force, provesRepro, signal } = submission;
  const nothing = { commit: null, runs: [], flags: [], builtOn: [], measuredOn: null };
  if (failed) return { ...nothing, setback: { ...failedSelfcheck(note), costsAttempt: false } };
  const found: Findings = subject ? await inspectBranch(team, subject, force) : nothing;
  if (found.setback) return found;
  const commit = found.commit ?? (base && commands.length > 0 ? await requireBranch(gitOf(team), base) : null);
  const runs = await runChecks(team, {
    commands,
    signal,
    ...commit ? { commit, tree: found.tree } : { cwd: task.cwd ?? team.project },
  });
  const red = firstRed(runs);
  if (red) return { ...found, runs, ...await redFindings(team, admitted, red, signal) };
  return {
    ...found,
    runs,
    setback: task.bug && provesRepro ? await reproSetback(team, who, admitted, found, signal) : undefined,
  };
}

function conclude(draft: Draft, admitted: Admitted, findings: Findings, { note, attested, force }: Submission): Task {
  const task = requireTask(draft, admitted.task.ref);
  const terms = (of: Task, commands: string[]): string =>
    JSON.stringify([of.status, of.claimedBy, of.branch, of.base, of.owns, of.deps, commands]);
  if (terms(task, checksOf(draft, task)) !== terms(admitted.task, admitted.commands)) {
    const hint = `See how it stands with: teamwork task show ${task.ref}`;
    throw new Refusal("task-changed", `${task.ref} changed while its checks ran`, hint);
  }
  const { commit, runs, setback, inherited, forced } = findings;
  const evidence: Evidence[] = [
    ...runs,
    ...attested ? [{ kind: "attested" as const, by: draft.actor.name, ...attested }] : [],
  ];
  const selfcheck = judgement(draft, setback ? "fail" : "pass", { commit, note, evidence });
  if (setback && inherited) return returnBlameless(draft, task, inherited, { ...setback, fields: { selfcheck } });
  if (setback) return sendBack(draft, task, { ...setback, fields: { ...setback.fields, selfcheck } });
  if (forced) refuseUnlessForced(draft, force, task.ref, forced);
  return passSelfcheck(draft, task, selfcheck, findings);
}

function withPullRequest(draft: Draft, task: Task): Task {
  return task.status === "review" && mustLand(task) && task.pr === null ? openPullRequest(draft, task) : task;
}

/** Holds a task's branch tip to the gates and runs its checks there. A failure shows in the task that is returned. */
export async function selfCheck(team: Team, who: Identity, ref: string, submission: Submission): Promise<Task> {
  const admitted = await team.write(who, (draft) => admit(draft, ref, submission));
  const findings = await examine(team, who, admitted, submission);
  return team.write(who, (draft) => {
    const task = conclude(draft, admitted, findings, submission);
    return submission.opensPullRequest ? withPullRequest(draft, task) : task;
  });
}

/** Self-checks an agent's finished work and opens its PR. It is safe to repeat. */
export async function submit(
  team: Team,
  who: Identity,
  ref: string,
  { note, signal }: { note: string; signal?: AbortSignal },
): Promise<Task> {
  const { task: before, hasChecks } = await team.read((state) => {
    const task = requireTask(state, ref);
    return { task, hasChecks: checksOf(state, task).length > 0 };
  });
  if (!OPEN.includes(before.status) || before.status === "blocked") return before;
  const attested = hasChecks ? undefined : { text: "its author finished; no check is configured" };
  if (before.status === "review") return team.write(who, (draft) => withPullRequest(draft, requireTask(draft, ref)));
  return selfCheck(team, who, ref, { note, attested, provesRepro: true, opensPullRequest: true, signal });
}
