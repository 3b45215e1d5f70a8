import { resolve } from "pathe";
import { type Identity, refuseLaunched, resolveActor } from "../engine/actor.ts";
import type { CommitText } from "../engine/commit-message.ts";
import { policyOf } from "../engine/policy.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { laneOf } from "../engine/roster.ts";
import type { State } from "../engine/state.ts";
import { requireTask, resolveTask } from "../engine/task-handle.ts";
import { joinTask } from "../engine/task-submit.ts";
import { changeTask, type Task, TASKS } from "../engine/task.ts";
import { plural, sample } from "../engine/text.ts";
import type { Git } from "../git/git.ts";
import { checkoutStatus, isMerging, type LocalChange, stageChanges } from "../git/status.ts";
import { unlessMissing } from "../platform/files.ts";
import type { Team } from "../store/team.ts";
import { commitOutput, commitStaged, withoutProvided } from "./commit-staged.ts";
import { setUpFiles } from "./records.ts";
import { gitOf, requireCheckout, styledMessage } from "./team-git.ts";

/** A commit that a person or a host agent asks for. */
export interface CommitRequest {
  /** The folder that `paths` are relative to, inside a checkout of the project. */
  folder: string;
  task?: string;
  area?: string;
  /** What to commit. Absent means every change. */
  paths?: readonly string[];
  allowMain: boolean;
  dryRun: boolean;
  /** The size above which a file must be under Git LFS; `null` allows any. */
  lfsThreshold: number | null;
  /** The message, given the acting role and the task. It is asked for once the branch is known to be right. */
  text(role: string, task: Task | undefined): CommitText;
}

export interface Committed {
  /** `null` where there was nothing to commit, or in a dry run. */
  commit: string | null;
  branch: string | null;
  files: string[];
  message: string;
}

/** The changes in a checkout that are somebody's work: not what set-up or the policy put there. */
export async function ownWork(team: Team, checkout: string, changes: readonly LocalChange[]): Promise<LocalChange[]> {
  const ours = checkout === team.project && changes.length > 0 ? await setUpFiles(team) : [];
  return withoutProvided(checkout, changes).filter(({ path }) => !ours.includes(path));
}

function namedTask(state: State, handle: string, actor: string): Task {
  try {
    const task = resolveTask(state, handle, actor === "user" ? undefined : actor);
    if (actor === "user" || task.role === laneOf(state, actor)) return task;
    throw new Refusal("wrong-role", `${task.ref} is not in the queue of ${actor}`, `Add: --role ${task.role}`);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.code, error.message, error.hint, EXIT.gate) : error;
  }
}

function refuseWrongBranch(branch: string | null, base: string | null, task: Task | undefined): void {
  const start = `teamwork branch start --agent ${task?.role ?? "AGENT"} --task ${task?.id ?? "TASK"}`;
  if (task && branch !== task.branch) {
    const hint = task.worktree ? `Commit in ${task.worktree}, or run: ${start}` : `Run: ${start}`;
    throw new Refusal("wrong-branch", `${branch ?? "HEAD"} is not the branch of ${task.ref}`, hint, EXIT.gate);
  }
  if (branch !== base && branch !== "main") return;
  const hint = `Run: ${start}\nTo commit here all the same, add --allow-main.`;
  throw new Refusal("protected-branch", `${branch} takes only reviewed work`, hint, EXIT.gate);
}

async function refuseLargeFiles(git: Git, paths: readonly string[], threshold: number): Promise<void> {
  const large = paths.filter((path) =>
    (unlessMissing(() => Deno.lstatSync(`${git.cwd}/${path}`))?.size ?? 0) > threshold
  );
  if (large.length === 0) return;
  const answers = await git.paths(["check-attr", "-z", "filter", "--", ...large]);
  const plain = large.filter((_, index) => answers[index * 3 + 2] !== "lfs");
  if (plain.length === 0) return;
  const hint = "Track them with git lfs track, leave them out, or add --no-check-lfs.";
  throw new Refusal("large-file", `over ${threshold} bytes and not under Git LFS: ${sample(plain)}`, hint, EXIT.gate);
}

/** Whoever commits on a task's branch is one of its authors, whether or not the task is named. */
function recordCommit(
  team: Team,
  who: Identity,
  request: CommitRequest,
  done: Committed,
  named?: Task,
): Promise<unknown> {
  const { commit, branch, files, message } = done;
  const subject = message.split("\n", 1)[0];
  const entry = { action: "commit", detail: `${subject} | ${plural(files.length, "file")}`, rev: commit! };
  return team.write(who, (draft) => {
    const ref = named?.ref ??
      draft.pick(TASKS, ["ref", "branch"], { status: ["doing", "selfcheck", "review", "blocked"] })
        .find((live) => branch !== null && live.branch === branch)?.ref;
    if (!ref) return draft.record({ ...entry, target: "commit" });
    const task = joinTask(draft, requireTask(draft, ref));
    const evidence = [...task.evidence, {
      kind: "attested" as const,
      by: draft.actor.name,
      text: `commit ${commit!.slice(0, 7)} ${subject}`,
    }];
    return changeTask(draft, task, entry, { evidence, area: request.area });
  });
}

/** Stages and commits a change-set in the team's style, under the acting role's identity. */
export async function commitByHand(team: Team, who: Identity, request: CommitRequest): Promise<Committed> {
  const { folder, allowMain, lfsThreshold } = request;
  const checkout = await requireCheckout(team, folder);
  const { policy, actor, task } = await team.read((state) => {
    const actor = resolveActor(state, who);
    return {
      policy: policyOf(state),
      actor,
      task: request.task ? namedTask(state, request.task, actor.name) : undefined,
    };
  });
  const git = gitOf(team, checkout);
  const paths = request.paths?.map((path) => resolve(folder, path));
  const { branch, changes: found } = await checkoutStatus(git, paths);
  if (!allowMain) refuseWrongBranch(branch, policy.base, task);
  else refuseLaunched(actor, "use --allow-main");
  const text = request.text(actor.role, task);

  const changes = paths ? withoutProvided(checkout, found) : await ownWork(team, checkout, found);
  const files = [...new Set(changes.map(({ path }) => path))];
  const planned = { commit: null, branch, files, message: styledMessage(policy, text) };
  const unknown = files.length === 0 ? paths?.filter((path) => !unlessMissing(() => Deno.lstatSync(path))) ?? [] : [];
  if (unknown.length > 0) throw new Refusal("unknown-path", `there is no ${sample(unknown)}`, "Correct --paths.");
  if (lfsThreshold !== null) await refuseLargeFiles(git, files, lfsThreshold);
  if (request.dryRun || (files.length === 0 && !isMerging(checkout))) return planned;

  const staged = await stageChanges(git, changes);
  // Git allows no partial commit during a merge. At any other time, what else is staged is not ours to commit.
  const only = isMerging(checkout) ? [] : paths;
  const result = staged.code === 0
    ? await commitStaged(team, checkout, policy, text, { attended: true, only })
    : staged;
  if (result.code !== 0) {
    throw new Refusal(
      "commit-failed",
      `git did not commit:\n${commitOutput(result)}`,
      `The work is kept in ${checkout}.`,
    );
  }
  const done = { ...planned, commit: await git.run(["rev-parse", "HEAD"]) };
  await recordCommit(team, who, request, done, task);
  return done;
}
