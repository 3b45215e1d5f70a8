import { type Identity, refuseLaunched, resolveActor } from "../engine/actor.ts";
import { PULL_REQUESTS, type PullRequest } from "../engine/pull-request.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { reviewerRefusal } from "../engine/review-claim.ts";
import { type Draft, numberedId, type State } from "../engine/state.ts";
import { reviewCommand, selfcheckCommand } from "../engine/task-commands.ts";
import { requireTask, resolveTask } from "../engine/task-handle.ts";
import { baseOf, holderRefusal, openPullRequest } from "../engine/task-submit.ts";
import { awaitsLanding, changeTask, isSelfchecked, submittedCommit, type Task, TASKS } from "../engine/task.ts";
import { resolveBase } from "../git/branches.ts";
import { remoteNames } from "../git/remotes.ts";
import { branchTip } from "../git/repository.ts";
import type { Team } from "../store/team.ts";
import { judge } from "./judge.ts";
import { type LandOptions, landQueue, type LandReport } from "./land.ts";
import { selfCheck } from "./submit.ts";
import { gitOf } from "./team-git.ts";

function notChecked(task: Task, why: string): Refusal {
  return new Refusal("no-selfcheck", `${task.ref} ${why}`, `Run: ${selfcheckCommand(task)}`, EXIT.gate);
}

function openable(draft: Draft, ref: string): Task {
  const task = requireTask(draft, ref);
  const refusal = holderRefusal(draft, task);
  if (refusal) throw refusal;
  if (!isSelfchecked(task)) throw notChecked(task, "has not passed its self-check");
  if (task.branch === null) {
    throw new Refusal("no-branch", `${ref} has no branch`, "It needs no PR: a reviewer can judge it as it is.");
  }
  if (task.status !== "review") {
    throw new Refusal("task-closed", `${ref} is ${task.status}`, `See: teamwork task show ${ref}`);
  }
  return task;
}

/** On another base the branch brings other commits with it, so its self-check runs again. */
async function retarget(team: Team, who: Identity, task: Task, base: string): Promise<void> {
  const { note, evidence } = task.selfcheck!;
  await team.write(who, (draft) => {
    const fields = { base, status: "doing" as const, selfcheck: null, verdict: null };
    changeTask(draft, openable(draft, task.ref), { action: "pr.base", detail: base }, fields);
  });
  const checked = await selfCheck(team, who, task.ref, {
    note,
    attested: evidence.find((one) => one.kind === "attested"),
  });
  if (checked.feedback) throw notChecked(checked, `fails its self-check against ${base}:\n${checked.feedback}`);
}

/** Opens the PR of a self-checked task, or brings its PR up to date. */
export async function openByHand(
  team: Team,
  who: Identity,
  ref: string,
  { base, ...given }: Partial<Pick<PullRequest, "title" | "summary" | "base">>,
): Promise<PullRequest> {
  const git = gitOf(team);
  const [task, current] = await team.write(who, (draft) => {
    if (base !== undefined) refuseLaunched(draft.actor, "choose a base");
    const task = openable(draft, ref);
    return [task, baseOf(draft, task)] as const;
  });
  if (await branchTip(git, task.branch!) !== submittedCommit(task)) {
    throw notChecked(task, "has moved since its self-check");
  }
  const wanted = base === undefined ? current : await resolveBase(git, base);
  if (wanted === task.branch) {
    throw new Refusal("no-base", `${wanted} cannot be its own base`, "Name another.", EXIT.gate);
  }
  if (wanted !== current) await retarget(team, who, task, wanted);
  return team.write(who, (draft) => draft.get(PULL_REQUESTS, openPullRequest(draft, openable(draft, ref), given).pr!)!);
}

/** Pushes a branch to `origin`, else to the first remote. Returns what happened, as a failure is not fatal. */
export async function pushBranch(team: Team, branch: string): Promise<{ pushed: boolean; note: string }> {
  const git = gitOf(team);
  const remotes = await remoteNames(git);
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  if (!remote) return { pushed: false, note: "not pushed: the repository has no remote" };
  const { code, stderr } = await git.attempt(["push", "--", remote, `refs/heads/${branch}:refs/heads/${branch}`]);
  return {
    pushed: code === 0,
    note: code === 0 ? `pushed to ${remote}` : `not pushed to ${remote}:\n${stderr.trim()}`,
  };
}

/** The PR that its id names, or the current one of a task. */
function resolvePullRequest(state: State, handle: string): PullRequest {
  const number = /^P-(\d+)$/i.exec(handle.trim())?.[1];
  const id = number ? numberedId("P", number) : resolveTask(state, handle).pr;
  const pr = id && state.get(PULL_REQUESTS, id);
  if (pr) return pr;
  throw new Refusal("unknown-pr", `there is no PR for "${handle}"`, "List them with: teamwork pr list");
}

function mergerRefusal(state: State, who: Identity, task: Task): Refusal | undefined {
  const actor = resolveActor(state, who);
  return actor.role === "user" ? undefined : reviewerRefusal(state, task, actor);
}

/** Lands one approved PR. `force` stands in for a missing approval, and never for a red check. */
export async function mergeOne(
  team: Team,
  who: Identity,
  handle: string,
  { force, ...options }: LandOptions & { force?: string },
): Promise<{ pr: PullRequest; report?: LandReport }> {
  const { pr, task } = await team.read((state) => {
    const pr = resolvePullRequest(state, handle);
    const task = requireTask(state, pr.task);
    const refusal = mergerRefusal(state, who, task);
    if (refusal) throw refusal;
    return { pr, task };
  });
  if (pr.status === "merged") return { pr };
  await requireBase(team, pr.base);
  if (!awaitsLanding(task) || task.pr !== pr.id) {
    const hint = `Someone else must run: ${reviewCommand(task)}`;
    const unapproved = new Refusal("not-approved", `${pr.id} is ${pr.status}, not approved`, hint, EXIT.gate);
    if (!force || pr.status === "closed") throw unapproved;
    await judge(team, who, task.ref, { result: "pass", note: "merged without a review", force, gates: [unapproved] });
  }
  return { pr, report: await landQueue(team, who, { ...options, only: [task.ref] }) };
}

async function requireBase(team: Team, base: string): Promise<void> {
  if (await branchTip(gitOf(team), base)) return;
  const hint = "Restore that branch, or name another with: teamwork pr open --base BRANCH";
  throw new Refusal("no-base", `the base ${base} is not a local branch`, hint, EXIT.gate);
}

/** Lands every approved PR that the actor may merge. The others are reported as waiting. */
export async function mergeAll(team: Team, who: Identity, options: LandOptions): Promise<LandReport> {
  const approved = await team.read((state) =>
    state.list(TASKS, { status: "review", order: "priority" }).filter(awaitsLanding)
      .map((task) => ({ ref: task.ref, reason: mergerRefusal(state, who, task)?.message }))
  );
  const report = await landQueue(team, who, {
    ...options,
    only: approved.filter((one) => !one.reason).map(({ ref }) => ref),
  });
  const barred = approved.flatMap(({ ref, reason }) => reason ? [{ ref, reason }] : []);
  return { ...report, waiting: [...report.waiting, ...barred] };
}
