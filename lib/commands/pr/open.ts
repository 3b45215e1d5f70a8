import { refuseLaunched, resolveActor } from "../../engine/actor.ts";
import { resolveTask } from "../../engine/task-handle.ts";
import { requireLine } from "../../engine/text.ts";
import { openByHand, pushBranch } from "../../workflow/pull-request.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, optional, text } from "../_core/fields.ts";
import { block } from "../_core/lines.ts";

export default defineCommand({
  summary: "Submit a self-checked branch to the reviewers",
  details: "A PR is a local record; no forge is called. A task that is reworked keeps its PR.",
  examples: ["teamwork pr open --agent developer --task T-0001"],
  input: {
    agent: text("The author"),
    task: text("The task's id, key or title"),
    title: optional(text("By default, the task's")),
    summary: optional(text("By default, the self-check's note")),
    base: optional(text("The branch to land on; another than the task's is self-checked again")),
    push: flag("Push the branch, if there is a remote"),
  },
  async run({ agent, task, title, summary, base, push }, context) {
    const team = await context.team();
    const who = team.identity({ agent });
    const { ref } = await team.read((state) => {
      if (push) refuseLaunched(resolveActor(state, who), "push");
      return resolveTask(state, task, agent === "user" ? undefined : agent);
    });
    const pr = await openByHand(team, who, ref, {
      title: title === undefined ? title : requireLine(title, "the title"),
      summary,
      base,
    });
    return { pr, push: push ? await pushBranch(team, pr.branch) : null };
  },
  text: ({ pr, push }) => [
    `opened ${pr.id} for ${pr.task}: ${pr.branch} -> ${pr.base}`,
    ...block(push?.note ?? ""),
    pr.status === "approved"
      ? `Next: teamwork pr merge --pr ${pr.id}`
      : `Next, by someone else: teamwork review ${
        pr.task.replace(":", " ")
      } --by REVIEWER --result pass --evidence TEXT`,
  ],
});
