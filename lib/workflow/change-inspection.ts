import { type FileChange, newLines, pathsOutside, pathsWithMarkers, protectedFlags } from "../engine/change-gates.ts";
import { pathMatcher } from "../engine/ownership.ts";
import { type Policy, policyOf } from "../engine/policy.ts";
import { prerequisitesOf } from "../engine/prerequisites.ts";
import type { State } from "../engine/state.ts";
import { baseOf } from "../engine/task-submit.ts";
import type { Task } from "../engine/task.ts";
import { sample } from "../engine/text.ts";
import { changesIn, type CommitChange, commitChanges } from "../git/diff.ts";
import type { Git } from "../git/git.ts";
import { forkPoint } from "../git/merge.ts";
import { describeDropped, droppedCommit } from "../git/rewritten-base.ts";
import { namesByPath } from "../git/worktree-submodules.ts";
import { criticalSecrets } from "../inspect/privacy-rules.ts";

/** A task with a branch, and what its change is measured against. */
export interface Subject {
  task: Task;
  base: string;
  policy: Policy;
  prerequisites: Task[];
}

/** Reads what the gates need to know of a task. */
export function subjectOf(state: State, task: Task): Subject {
  return { task, base: baseOf(state, task), policy: policyOf(state), prerequisites: prerequisitesOf(state, task) };
}

/** The range of what `commit` changes beyond the base and these prerequisites. */
export async function rangeBeyond(
  git: Git,
  { task, base }: Subject,
  commit: string,
  prerequisites: readonly Task[],
): Promise<string> {
  const held = task.builtOn.filter((entry) =>
    prerequisites.some((other) =>
      other.ref === entry.task && (other.base !== base || other.mergeCommit !== entry.commit)
    )
  );
  if (held.length === 0) return `refs/heads/${base}...${commit}`;
  return `${await forkPoint(git, commit, [`refs/heads/${base}`, ...held.map((entry) => entry.commit)])}..${commit}`;
}

/** The prerequisites whose work reaches the base by a landing of its own. That of the others comes with this task's. */
export function landingPrerequisites({ prerequisites }: Subject): Task[] {
  return prerequisites.filter(({ land }) => land);
}

/** A reason why a change cannot land. */
export interface Problem {
  gate: "empty" | "ownership" | "markers" | "secret" | "repository" | "submodule" | "undone" | "rewritten";
  reason: string;
}

function secretsIn(commits: readonly CommitChange[], { allowSecrets, copy }: Policy): string[] {
  const isAllowed = pathMatcher(allowSecrets);
  const isCopied = pathMatcher(copy);
  return commits.flatMap(({ commit, message, changes }) => {
    const files = newLines(changes).filter(({ path, deleted }) => !deleted && !isAllowed(path));
    const findings = [{ path: "the message", added: [message], created: false }, ...files].flatMap((file) =>
      criticalSecrets(file.path, file.added.join("\n")).filter(({ line }) => line > 0 || file.created)
        .map(({ rule }) => `${rule} in ${file.path} of commit ${commit.slice(0, 7)}`)
    );
    const copied = files.filter(({ path, created }) => created && isCopied(path))
      .map(({ path }) => `${path} of commit ${commit.slice(0, 7)}, a local file that the policy copies`);
    return [...new Set(findings), ...copied];
  });
}

/** The links to other repositories that a commit adds, and that are no submodules: nobody could fetch their files. */
async function undeclaredRepositories(git: Git, commit: string, changes: readonly FileChange[]): Promise<string[]> {
  const links = changes.filter(({ created, added }) => created && /^Subproject commit \w{40,}$/.test(added.join("\n")));
  if (links.length === 0) return [];
  const declared = await namesByPath(git, `--blob=${commit}:.gitmodules`);
  return links.map(({ path }) => path).filter((path) => !declared.has(path));
}

/** Holds a commit to the gates that read its diff. `flags` are for a reviewer to accept. */
export async function inspectChange(
  git: Git,
  subject: Subject,
  commit: string,
): Promise<{ problems: Problem[]; flags: string[] }> {
  const { task, base, policy, prerequisites } = subject;
  const problems: Problem[] = [];
  const landing = landingPrerequisites(subject);
  const changesBeyond = async (others: Task[]) => changesIn(git, await rangeBeyond(git, subject, commit, others));
  const [changes, commits, dropped] = await Promise.all([
    changesBeyond(landing),
    commitChanges(git, `refs/heads/${base}`, commit),
    droppedCommit(git, base, commit),
  ]);
  if (dropped) problems.push({ gate: "rewritten", reason: describeDropped(base, dropped) });
  const own = task.owns.length > 0 && landing.length < prerequisites.length
    ? await changesBeyond(prerequisites)
    : changes;
  const [outside, markers, secrets] = [
    pathsOutside(task.owns, own),
    pathsWithMarkers(changes),
    secretsIn(commits, policy),
  ];

  if (task.land && changes.length === 0) {
    problems.push({ gate: "empty", reason: `${task.branch} changes nothing, and an empty change does not land.` });
  }
  if (outside.length > 0) {
    const reason = `The task owns only ${sample(task.owns)}. Undo the changes to: ${sample(outside, 20)}`;
    problems.push({ gate: "ownership", reason });
  }
  if (markers.length > 0) {
    problems.push({
      gate: "markers",
      reason: `Conflict markers are committed in: ${sample(markers, 20)}. Resolve them, keeping what both sides meant.`,
    });
  }
  const links = await undeclaredRepositories(git, commit, changes);
  if (links.length > 0) {
    const reason = `Only a link to a repository is committed, and none of its files: ${sample(links)}. ` +
      "Remove the .git in it, run git rm --cached on it, and commit its files.";
    problems.push({ gate: "repository", reason });
  }
  if (secrets.length > 0) {
    const reason = `A secret is committed: ${sample(secrets)}.\nRemove it from the files. By hand, also fold the ` +
      `history that holds it: git reset --soft $(git merge-base HEAD ${base}), then stage and commit again.\n` +
      "For a false alarm, the user can run: teamwork policy set --allow-secrets GLOBS";
    problems.push({ gate: "secret", reason });
  }
  return { problems, flags: protectedFlags(policy.protect, changes) };
}

/** Problems as one text. */
export function describeProblems(problems: readonly Problem[]): string {
  return problems.map(({ reason }) => reason).join("\n");
}
