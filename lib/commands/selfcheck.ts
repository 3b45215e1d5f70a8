import { hashArtifacts } from "../checks/artifacts.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { reviewCommand } from "../engine/task-commands.ts";
import { resolveTask } from "../engine/task-handle.ts";
import { MAX_ATTEMPTS } from "../engine/task-return.ts";
import { mustLand, type Task } from "../engine/task.ts";
import { sample } from "../engine/text.ts";
import { checkoutStatus } from "../git/status.ts";
import { exists } from "../platform/files.ts";
import type { Team } from "../store/team.ts";
import { ownWork } from "../workflow/commit-by-hand.ts";
import { selfCheck } from "../workflow/submit.ts";
import { gitOf } from "../workflow/team-git.ts";
import { defineCommand } from "./_core/command.ts";
import { by, choice, force, optional, repeated, text, withDefault } from "./_core/fields.ts";
import { block, paint, paintState } from "./_core/lines.ts";
import { selfcheckLines } from "./_shared/landing.ts";

async function uncommittedFiles(team: Team, { worktree, branch }: Task): Promise<string[]> {
  if (!worktree || !exists(worktree)) return [];
  const status = await checkoutStatus(gitOf(team, worktree));
  return status.branch === branch ? (await ownWork(team, worktree, status.changes)).map(({ path }) => path) : [];
}

function nextStep(task: Task): string {
  const { ref, role, id, status, claimedBy } = task;
  if (status === "done") return `${ref} is done: it needs no review and has nothing to land.`;
  if (mustLand(task) && task.pr === null) return `Next: teamwork pr open --agent ${claimedBy ?? role} --task ${id}`;
  return task.review ? `Next, by someone else: ${reviewCommand(task)}` : `Next: teamwork pr merge --pr ${ref}`;
}

export default defineCommand({
  summary: "Run a task's checks on its committed work, and submit it for review",
  details: "The checks run at the branch's tip in a clean checkout. A red check or a closed gate exits 1 and spends " +
    "an attempt, unless the base is red too. With no check configured, a pass rests on --test and is recorded as attested.",
  examples: [
    'teamwork selfcheck developer T-0001 --note "Re-read the diff"',
    'teamwork selfcheck architect T-0001 --note "Re-read it" --test "every link opens"',
  ],
  args: ["agent", "handle"],
  input: {
    agent: text("The author, or its role"),
    handle: text("The task's id, key or title"),
    by: by(),
    result: withDefault(choice(["pass", "fail"], "fail records that the work is not ready, and runs nothing"), "pass"),
    note: optional(text("What you re-read; required")),
    test: optional(text("What you tested; required where no check is configured")),
    baseline: optional(text("How things stood before")),
    artifact: optional(repeated("A file in the project that backs this; it is hashed")),
    replay: optional(text("A command with which another can repeat your test")),
    force: force(),
  },
  async run({ agent, handle, by, result, note, test, baseline, artifact, replay, force }, context) {
    if (!note?.trim()) throw new Refusal("no-note", "a self-check needs --note", "Say what you re-read.");
    const team = await context.team();
    const { ref } = await team.read((state) => resolveTask(state, handle, agent));
    const artifacts = artifact && await hashArtifacts(team, artifact);
    const hasWord = test?.trim() || baseline || replay || artifacts;
    const attested = hasWord ? { text: test?.trim() ?? "", baseline, replay, artifacts } : undefined;
    const submission = { note, attested, failed: result === "fail", force, signal: context.io.interrupted() };
    const task = await selfCheck(team, team.identity({ by, agent }), ref, submission);
    return { task, result: task.selfcheck!.result, asked: result, uncommitted: await uncommittedFiles(team, task) };
  },
  text({ task, result, uncommitted }) {
    const { commit, evidence } = task.selfcheck!;
    const basis = result === "pass" && !evidence.some(({ kind }) => kind === "executed")
      ? " (attested: no check ran)"
      : "";
    const outcome = result === "pass"
      ? [...selfcheckLines(task), ...task.flags.map((flag) => `  flagged for review: ${flag}`), nextStep(task)]
      : [
        ...block(task.feedback ?? ""),
        `It is ${paintState(task.status)}, with ${task.attempts} of ${MAX_ATTEMPTS} attempts spent.`,
      ];
    return [
      `self-check of ${task.ref}${commit ? ` at ${commit.slice(0, 7)}` : ""}: ${paintState(result)}${basis}`,
      uncommitted.length > 0 && paint("yellow", `  not committed, so not checked: ${sample(uncommitted)}`),
      result === "pass" && task.branch === null && task.checkout === "worktree" && task.status !== "done" &&
      `  It has no branch, so nothing will land. To change code in git, first: teamwork branch start --agent ${task.role} --task ${task.id}`,
      ...outcome,
    ];
  },
  exitCode: ({ result, asked }) => result === asked ? EXIT.ok : EXIT.error,
});
