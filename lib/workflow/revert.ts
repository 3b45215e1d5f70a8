import { type Identity, refuseLaunched, resolveActor } from "../engine/actor.ts";
import { conventionalSubject } from "../engine/commit-message.ts";
import { slug } from "../engine/names.ts";
import { policyOf } from "../engine/policy.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import type { State } from "../engine/state.ts";
import { addTask } from "../engine/task-add.ts";
import { requireTask, resolveTask } from "../engine/task-handle.ts";
import { baseOf, judgement, openPullRequest, passSelfcheck } from "../engine/task-submit.ts";
import { changeTask, OPEN, type Task, TASKS } from "../engine/task.ts";
import { cut, sample } from "../engine/text.ts";
import { createBranch } from "../git/branches.ts";
import { commitTree, signsCommits } from "../git/commit-tree.ts";
import { mergeTree } from "../git/merge.ts";
import { isAncestor } from "../git/revisions.ts";
import type { Team } from "../store/team.ts";
import { landQueue, type LandReport } from "./land.ts";
import { gitOf, identityOf, styledMessage } from "./team-git.ts";

/** A revert, which is a task of its own, and the landed tasks that were built on the one that it undoes. */
export interface Reverted {
  task: Task;
  revert: Task;
  dependants: string[];
  report: LandReport;
}

function landedDependants(state: State, ref: string): string[] {
  const found = new Set(state.dependants(ref));
  for (const dependant of found) state.dependants(dependant).forEach((next) => found.add(next));
  return [...found].filter((dependant) => state.get(TASKS, dependant)?.mergeCommit);
}

function revertible(state: State, who: Identity, handle: string): Task {
  const actor = resolveActor(state, who);
  refuseLaunched(actor, "revert a task");
  if (!["user", "ceo", "reviewer"].includes(actor.role)) {
    throw new Refusal("not-allowed", `${actor.name} cannot revert a task`, "Ask the user, the CEO or a reviewer.");
  }
  const task = resolveTask(state, handle);
  if (task.mergeCommit === null) {
    const hint = `To give it up, run: teamwork task set ${task.role} ${task.id} --status dropped`;
    throw new Refusal("not-landed", `${task.ref} has nothing on the base`, hint, EXIT.gate);
  }
  const under = state.list(TASKS, { role: task.role, status: OPEN, title: titleOf(task) })[0];
  if (under) {
    throw new Refusal("reverting", `${under.ref} already reverts it`, `Run: teamwork pr merge --pr ${under.ref}`);
  }
  return task;
}

function titleOf({ ref, title }: Task): string {
  return `Revert ${ref}: ${cut(title, 200)}`;
}

/**
 * Undoes a landed task through the merge queue, so the checks run on the base without it. The task is then dropped,
 * or with `reopen` goes back to its queue. If the revert conflicts or is red, the base and the task stay as they are.
 */
export async function revertTask(
  team: Team,
  who: Identity,
  handle: string,
  { reopen, reason = "", signal }: { reopen: boolean; reason?: string; signal?: AbortSignal },
): Promise<Reverted> {
  const { task, base, policy, dependants } = await team.read((state) => {
    const task = revertible(state, who, handle);
    return { task, base: baseOf(state, task), policy: policyOf(state), dependants: landedDependants(state, task.ref) };
  });
  const git = gitOf(team);
  const landing = task.mergeCommit!;
  if (!await isAncestor(git, landing, `refs/heads/${base}`)) {
    throw new Refusal("not-landed", `${landing.slice(0, 7)} is no longer on ${base}`, "Undo it with git.", EXIT.gate);
  }
  const fields = { Task: task.ref, Reverts: landing, Why: reason };
  const text = {
    type: "revert",
    scope: task.id.toLowerCase(),
    subject: conventionalSubject(task.title),
    fields,
    role: "reviewer",
  };
  // A child of the landing with the tree from before it: merged into the base, that takes back this change alone.
  const undo = { tree: `${landing}^^{tree}`, parents: [landing], message: styledMessage(policy, text) };
  const commit = await commitTree(git, undo, {
    identity: identityOf(team, policy, text.role),
    sign: await signsCommits(git),
  });
  const { conflicts } = await mergeTree(git, `refs/heads/${base}`, commit);
  if (conflicts.length > 0) {
    const hint = dependants.length > 0
      ? `Revert its dependants first: ${sample(dependants)}`
      : "Add a task to undo it.";
    throw new Refusal("conflict", `later changes to ${sample(conflicts)} conflict with the revert`, hint);
  }

  const branch = await createBranch(git, `revert/${task.role}-${task.id.toLowerCase()}-${slug(task.title)}`, commit);
  const { ref } = await team.write(who, (draft) => {
    const reverts = {
      task: revertible(draft, who, task.ref).ref,
      status: reopen ? "todo" as const : "dropped" as const,
    };
    const added = addTask(draft, {
      role: task.role,
      title: titleOf(task),
      body: reason,
      priority: "P0",
      review: false,
      branch,
      base,
      reverts,
    });
    const made = judgement(draft, "pass", {
      commit,
      note: `undoes ${landing.slice(0, 7)}; checked at landing`,
      evidence: [],
    });
    return openPullRequest(draft, passSelfcheck(draft, added, made, added));
  });
  const report = await landQueue(team, who, { only: [ref], signal });
  const isRefused = report.returned.includes(ref);
  const after = await team.write(who, (draft) => {
    const revert = requireTask(draft, ref);
    const entry = { action: "task.status", detail: "dropped: the revert did not land" };
    return {
      task: requireTask(draft, task.ref),
      revert: isRefused ? changeTask(draft, revert, entry, { status: "dropped" }) : revert,
    };
  });
  if (isRefused) await git.attempt(["branch", "-D", branch]);
  return { ...after, dependants, report };
}
