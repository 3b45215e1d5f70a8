import type { Identity } from "../engine/actor.ts";
import { type CommitText, conventionalSubject } from "../engine/commit-message.ts";
import { policyOf } from "../engine/policy.ts";
import { requireTask } from "../engine/task-handle.ts";
import { blockTask, sendBack } from "../engine/task-return.ts";
import { baseOf } from "../engine/task-submit.ts";
import type { Task } from "../engine/task.ts";
import { checkoutStatus, isMerging, stageChanges } from "../git/status.ts";
import { exists } from "../platform/files.ts";
import type { Team } from "../store/team.ts";
import { commitOutput, commitStaged, withoutProvided } from "./commit-staged.ts";
import { withSetupHint } from "./red-check.ts";
import { returnToBranch, workLeftBehind } from "./stray-work.ts";
import { gitOf } from "./team-git.ts";

const TYPES = new Map([["tester", "test"], ["technical-writer", "docs"], ["architect", "docs"]]);

function textOf({ ref, id, role, title, area, bug, claimedBy }: Task): CommitText {
  const type = bug ? "fix" : TYPES.get(role) ?? "feat";
  const fields = { Task: ref, Producers: claimedBy, Deliverable: title };
  return { type, scope: (area || id).toLowerCase(), subject: conventionalSubject(title), fields, role };
}

/**
 * Commits what an agent left in its task's worktree, which concludes any merge there, and returns the task. It is safe
 * to repeat. A hook's rejection sends the task back, and any other failure blocks it. The edits are kept either way.
 */
export async function commitWork(team: Team, who: Identity, ref: string): Promise<Task> {
  const { task, policy, base } = await team.read((state) => {
    const task = requireTask(state, ref);
    return { task, policy: policyOf(state), base: task.branch && baseOf(state, task) };
  });
  const { worktree, branch } = task;
  const isWorking = (of: Task): boolean => of.status === "doing" || of.status === "selfcheck";
  if (!worktree || !branch || !isWorking(task) || !exists(worktree)) return task;
  const setBack = (reason: string, blames: boolean): Promise<Task> =>
    team.write(who, (draft) => {
      const current = requireTask(draft, ref);
      if (!isWorking(current)) return current;
      return blames
        ? sendBack(draft, current, { action: "commit.reject", reason, costsAttempt: true })
        : blockTask(draft, current, reason);
    });

  const git = gitOf(team, worktree);
  const status = await checkoutStatus(git);
  if (status.branch !== branch && !await returnToBranch(team, worktree, branch)) {
    return setBack(`${worktree} is no longer on the branch ${branch}. Bring the work back to that branch.`, true);
  }
  const folds = task.repair === "squash" && !isMerging(worktree);
  const changes = withoutProvided(worktree, status.changes);
  const leftBehind = await workLeftBehind(team, worktree, changes);
  if (leftBehind) return setBack(leftBehind, true);
  if (changes.length === 0 && !folds && !isMerging(worktree)) return task;
  if (folds) {
    const others = [`refs/heads/${base}`, ...task.builtOn.map(({ commit }) => commit)];
    await git.run(["reset", "--soft", await git.run(["merge-base", "HEAD", ...others])]);
  }
  const added = await stageChanges(git, changes);
  const result = added.code === 0
    ? await commitStaged(team, worktree, policy, textOf(task), { attended: false })
    : added;
  if (result.code === 0) return task;
  if (added.code === 0 && !isMerging(worktree) && await git.ask(["diff", "--cached", "--quiet"]) !== undefined) {
    return task;
  }
  // Git exits 1 for a hook that says no, and 128 for its own failures, such as signing.
  const output = commitOutput(result);
  if (result.code === 1) {
    return setBack(`A hook of the project rejected the commit:\n${withSetupHint(policy, output)}`, true);
  }
  return setBack(`Git could not commit. The work is kept in ${worktree}.\n${output}`, false);
}
