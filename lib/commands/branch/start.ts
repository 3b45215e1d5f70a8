import { resolveTask } from "../../engine/task-handle.ts";
import { clip } from "../../engine/text.ts";
import { isMerging } from "../../git/status.ts";
import { startWork } from "../../workflow/start-work.ts";
import { requireCheckout } from "../../workflow/team-git.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, optional, text } from "../_core/fields.ts";
import { block } from "../_core/lines.ts";
import { workingFolder } from "../_shared/landing.ts";

export default defineCommand({
  summary: "Create a task's branch and switch to it",
  details: "Run it again on a task that came back with a conflict: it merges the base in, and leaves the files in " +
    "conflict for you to edit and commit.",
  examples: [
    "teamwork branch start --agent developer --task T-0001",
    "teamwork branch start --agent developer-2 --task T-0002 --worktree",
  ],
  input: {
    agent: text("Who works on it"),
    task: text("The task's id, key or title"),
    base: optional(text("The branch to start from and land on; by default, the team's")),
    worktree: flag("Use a worktree under Runtime/Worktrees, and leave this checkout as it is"),
  },
  async run({ agent, task: handle, base, worktree }, context) {
    const team = await context.team();
    const checkout = await requireCheckout(team, workingFolder(context, team));
    const { ref } = await team.read((state) => resolveTask(state, handle, agent === "user" ? undefined : agent));
    const place = worktree ? { inTeamFolder: true } : { checkout };
    const task = await startWork(team, team.identity({ agent }), ref, { base, ...place });
    return { task, branch: task.branch!, worktree: task.worktree!, merging: isMerging(task.worktree!) };
  },
  text: ({ task, branch, worktree }) => [
    `${task.ref} is on branch ${branch}, from ${task.base}`,
    `worktree: ${worktree}`,
    ...block(clip(task.feedback ?? "", 4000)),
  ],
});
