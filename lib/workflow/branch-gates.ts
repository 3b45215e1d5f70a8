import type { Executed } from "../engine/evidence.ts";
import { finishedCommits, isBehind } from "../engine/prerequisites.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { mustMerge, prerequisitesChanged } from "../engine/task-land.ts";
import type { Setback } from "../engine/task-return.ts";
import { branchMoved } from "../engine/task-verdict.ts";
import type { Task } from "../engine/task.ts";
import { sample } from "../engine/text.ts";
import { readBranches } from "../git/branches.ts";
import { mergeTree } from "../git/merge.ts";
import { requireBranch } from "../git/repository.ts";
import { findCommit, isAncestor } from "../git/revisions.ts";
import type { Team } from "../store/team.ts";
import { describeProblems, inspectChange, type Subject } from "./change-inspection.ts";
import type { Inherited } from "./red-base.ts";
import { undoneSubmodules, unsharedSubmodules } from "./submodules.ts";
import { gitOf } from "./team-git.ts";

/** What a self-check found. Without a setback it passed. */
export interface Findings extends Pick<Task, "flags" | "builtOn" | "measuredOn"> {
  commit: string | null;
  tree?: string;
  runs: Executed[];
  setback?: Setback;
  /** Set where the setback is not the author's doing. */
  inherited?: Inherited;
  /** The gates that `--force` is asked to pass. */
  forced?: Refusal;
}

/** The setback of a self-check that is the author's to mend. */
export function failedSelfcheck(reason: string, fields?: Partial<Task>): Setback {
  return { action: "selfcheck.fail", reason, costsAttempt: true, fields };
}

/** What the branch holds of its prerequisites, and a setback if it lacks a merge. Ignoring one costs an attempt. */
async function checkMerges(
  team: Team,
  subject: Subject,
  commit: string,
): Promise<Pick<Findings, "builtOn" | "setback">> {
  const { task, base, prerequisites } = subject;
  const git = gitOf(team);
  const held = new Map(task.builtOn.map((entry) => [entry.task, entry.commit]));
  const missing: string[] = [];
  for (const other of prerequisites.filter((other) => isBehind(task, other))) {
    const commits = finishedCommits(other);
    const found = (await Promise.all(commits.map((one) => isAncestor(git, one, commit)))).indexOf(true);
    if (found < 0) missing.push(other.ref);
    else held.set(other.ref, commits[found]);
  }
  const builtOn = prerequisites.flatMap(({ ref }) => held.has(ref) ? [{ task: ref, commit: held.get(ref)! }] : []);
  const wasAsked = task.repair === "merge";
  if (missing.length > 0) return { builtOn, setback: { ...prerequisitesChanged(missing), costsAttempt: wasAsked } };
  const { conflicts } = wasAsked && task.land ? await mergeTree(git, `refs/heads/${base}`, commit) : { conflicts: [] };
  if (conflicts.length === 0) return { builtOn };
  const setback = mustMerge("selfcheck.fail", `It conflicts with ${base} in: ${sample(conflicts, 20)}`);
  return { builtOn, setback: { ...setback, costsAttempt: await ignoredMerge(team, task, commit) } };
}

/** A branch that ends in a new merge did as it was asked, and the base has moved again since. */
async function ignoredMerge(team: Team, task: Task, commit: string): Promise<boolean> {
  return task.selfcheck?.commit === commit ||
    !await findCommit(gitOf(team), `${commit}^2`);
}

/** The gates that come before the checks. */
export async function inspectBranch(team: Team, subject: Subject, force?: string): Promise<Findings> {
  const git = gitOf(team);
  const branches = await readBranches(git, [subject.task.branch!, subject.base]);
  const commit = branches.get(subject.task.branch!)?.tip;
  const measuredOn = branches.get(subject.base)?.tip ?? await requireBranch(git, subject.base);
  const nothing = { commit: commit ?? null, runs: [], flags: [], builtOn: subject.task.builtOn, measuredOn };
  if (!commit) return { ...nothing, setback: { ...branchMoved(subject.task, commit), costsAttempt: true } };
  const { builtOn, setback } = await checkMerges(team, subject, commit);
  if (setback) return { ...nothing, setback };
  const { problems, flags } = await inspectChange(git, { ...subject, task: { ...subject.task, builtOn } }, commit);
  problems.push(...await unsharedSubmodules(team, subject, commit), ...await undoneSubmodules(team, subject, commit));
  const found = { ...nothing, tree: branches.get(subject.task.branch!)!.tree, flags, builtOn };
  if (problems.length === 0) return found;
  const reason = describeProblems(problems);
  if (force) return { ...found, forced: new Refusal("gate", reason, "Mend the change.", EXIT.gate) };
  // The diff then holds the base's old work too, so the other gates say nothing of the author.
  const rewritten = problems.find(({ gate }) => gate === "rewritten")?.reason;
  if (rewritten) {
    const costsAttempt = subject.task.feedback?.endsWith(rewritten) ?? false;
    return { ...found, setback: { ...mustMerge("selfcheck.fail", rewritten), costsAttempt } };
  }
  const taintsHistory = problems.some(({ gate }) => gate === "secret" || gate === "submodule");
  return { ...found, setback: failedSelfcheck(reason, taintsHistory ? { repair: "squash" } : {}) };
}
