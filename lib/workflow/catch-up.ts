import type { Policy } from "../engine/policy.ts";
import { finishedCommits, isBehind } from "../engine/prerequisites.ts";
import type { Task } from "../engine/task.ts";
import { cut, sample } from "../engine/text.ts";
import { mergeOver } from "../git/checkout.ts";
import type { GitResult } from "../git/git.ts";
import { branchTip, currentBranch } from "../git/repository.ts";
import { describeDropped, droppedCommit } from "../git/rewritten-base.ts";
import { isMerging } from "../git/status.ts";
import type { Team } from "../store/team.ts";
import { reconciler } from "./records.ts";
import { submoduleConflicts, withSubmodules } from "./submodules.ts";
import { gitOf, identityOf, styledMessage } from "./team-git.ts";

/** What `startWork` read before it touched git. */
export interface Start {
  task: Task;
  agent: string;
  base: string;
  policy: Policy;
  prerequisites: Task[];
  byHand: boolean;
}

/** Merges a commit into the branch. A conflict stays in the folder for the author to resolve. */
function mergeIn(
  team: Team,
  { task, policy }: Start,
  folder: string,
  name: string,
  commit: string,
): Promise<GitResult> {
  const text = { type: "chore", scope: task.id.toLowerCase(), subject: `merge ${name}`, role: task.role };
  const message = styledMessage(policy, { ...text, fields: { Task: task.ref } });
  const options = ["--quiet", "--ff", "--commit", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
  const env = identityOf(team, policy, task.role);
  const args = ["merge", ...options, "--no-log", "--no-edit", "--message", message, commit];
  const git = gitOf(team, folder);
  return mergeOver(git, commit, () => git.attempt(args, { env, detached: true }), reconciler(team));
}

/** What the author must know of a merge that stopped. */
async function mergeNote(team: Team, folder: string, name: string, { stderr }: GitResult): Promise<string> {
  if (!isMerging(folder)) return `The merge of ${name} could not start:\n${cut(stderr.trim(), 2000)}`;
  const files = await gitOf(team, folder).paths(["diff", "-z", "--name-only", "--diff-filter=U"]);
  const step = files.length > 0
    ? `Resolve the conflicts, keeping what both sides meant, in: ${sample(files, 20)}`
    : "The next commit concludes it.";
  const submodules = await submoduleConflicts(gitOf(team, folder), name, files);
  return [`A merge of ${name} is under way in the checkout. ${step}`, ...submodules].join("\n");
}

/**
 * Moves the branch's own commits off those that the base has dropped, or says how to. By hand it only says how: a
 * person may have moved commits from the base to the branch on purpose.
 */
async function shedDropped(
  team: Team,
  { task, base, policy, byHand }: Start,
  folder: string,
): Promise<string | undefined> {
  const git = gitOf(team, folder);
  const dropped = await droppedCommit(git, base, "HEAD");
  if (!dropped) return undefined;
  // Someone's own rebase leaves HEAD detached, and must not be aborted.
  if (!byHand && await currentBranch(git) === task.branch) {
    const options = ["--quiet", "--no-autostash", "--no-autosquash", "--no-update-refs"];
    const args = ["rebase", ...options, "--onto", `refs/heads/${base}`, dropped];
    const isMoved = await withSubmodules(team, folder, async () => {
      const { code } = await git.attempt(args, { env: identityOf(team, policy, task.role), detached: true });
      if (code !== 0) await git.attempt(["rebase", "--abort"], { detached: true });
      return code === 0;
    });
    if (isMoved) return undefined;
  }
  return describeDropped(base, dropped);
}

/** Brings in the base where that is due, and the prerequisites' work, up to the first merge that stops. */
export async function catchUp(team: Team, start: Start, folder: string): Promise<Pick<Task, "builtOn" | "feedback">> {
  const { task, base, prerequisites } = start;
  const held = new Map(task.builtOn.map((entry) => [entry.task, entry.commit]));
  const due = prerequisites.filter((other) => isBehind(task, other) || (other.branch && !held.has(other.ref)));
  const merge = async (name: string, commit: string): Promise<string | undefined> => {
    const result = await withSubmodules(team, folder, () => mergeIn(team, start, folder, name, commit));
    return result.code === 0 ? undefined : mergeNote(team, folder, name, result);
  };
  const needsBase = task.branch !== null && (task.repair === "merge" || due.some(({ mergeCommit }) => mergeCommit));
  let stop = needsBase ? await shedDropped(team, start, folder) ?? await merge(base, `refs/heads/${base}`) : undefined;
  for (const other of due) {
    if (stop) break;
    const commit = finishedCommits(other)[0] ?? await branchTip(gitOf(team), other.branch!);
    if (commit === undefined) continue;
    if (other.mergeCommit === null || other.base !== base) stop = await merge(other.ref, commit);
    if (!stop) held.set(other.ref, commit);
  }
  const earlier = !stop && task.feedback?.startsWith(`${base} was rewritten`)
    ? `The history of ${base} changed, and the branch has been brought up to it. See that the work still fits.`
    : task.feedback;
  const isNews = stop !== undefined && !earlier?.endsWith(stop);
  const feedback = isNews ? [earlier, stop].filter(Boolean).join("\n") : earlier;
  return { builtOn: [...held].map(([task, commit]) => ({ task, commit })), feedback };
}
