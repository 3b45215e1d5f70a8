import { bounded } from "../../engine/bounds.ts";
import { PULL_REQUESTS } from "../../engine/pull-request.ts";
import { TASKS } from "../../engine/task.ts";
import { readBranches } from "../../git/branches.ts";
import { gitOf, requireCheckout } from "../../workflow/team-git.ts";
import { defineCommand } from "../_core/command.ts";
import { limit } from "../_core/fields.ts";
import { omittedNote, paint, paintState } from "../_core/lines.ts";

export default defineCommand({
  summary: "List the local branches with their tasks, PRs and merges",
  examples: ["teamwork branch list"],
  input: { limit: limit(50) },
  async run({ limit }, context) {
    const team = await context.team();
    const local = await readBranches(gitOf(team, await requireCheckout(team, team.project)));
    return team.read((state) => {
      const tasks = state.pick(TASKS, ["ref", "status", "branch", "pr", "mergeCommit"]);
      const owners = new Map(tasks.map((task) => [task.branch, task]));
      const all = [...local.values()].toSorted((a, b) => +owners.has(b.name) - +owners.has(a.name));
      const [first, omitted] = bounded(all, limit);
      const branches = first.map(({ name, tip, checkout }) => {
        const { ref = null, status = null, pr = null, mergeCommit = null } = owners.get(name) ?? {};
        const prStatus = pr && state.get(PULL_REQUESTS, pr)!.status;
        return { name, tip, checkout, task: ref, status, pr, prStatus, mergeCommit };
      });
      return { branches, omitted };
    });
  },
  text: ({ branches, omitted }) => [
    ...branches.map(({ name, tip, task, status, pr, prStatus, mergeCommit }) => [
      paint("bold", name),
      tip.slice(0, 7),
      task ? `${task} ${paintState(status!)}` : "",
      pr ? `${pr} ${paintState(prStatus!)}${mergeCommit ? ` at ${mergeCommit.slice(0, 7)}` : ""}` : task ? "no PR" : "",
    ]),
    omittedNote(omitted),
  ],
});
