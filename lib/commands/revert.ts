import { EXIT } from "../engine/refusal.ts";
import { sample } from "../engine/text.ts";
import { revertTask } from "../workflow/revert.ts";
import { defineCommand } from "./_core/command.ts";
import { by, flag, optional, text } from "./_core/fields.ts";
import { paintState } from "./_core/lines.ts";
import { describeLandings, landingLines } from "./_shared/landing.ts";

export default defineCommand({
  summary: "Take a landed task out of the base again",
  details: "The revert goes through the merge queue, so the checks must pass without the task. " +
    "If it conflicts or is red, the base stays as it is and the command exits 1.",
  examples: ["teamwork revert developer:T-0001", 'teamwork revert parser --reopen --reason "It drops comments"'],
  args: ["task"],
  input: {
    task: text("The task's ref, id, key or title"),
    reopen: flag("Put the task back in its queue, for a fresh branch; by default it is dropped"),
    reason: optional(text("Why; its next author is told")),
    by: by(),
  },
  async run({ task, reopen, reason, by }, context) {
    const team = await context.team();
    const options = { reopen, reason, signal: context.io.interrupted() };
    const { report, ...reverted } = await revertTask(team, team.identity({ by }), task, options);
    return { ...reverted, landings: await describeLandings(team, report) };
  },
  text: ({ task, revert, dependants, landings }) => [
    ...landingLines(landings),
    revert.status === "done"
      ? `${task.ref} is reverted, and is ${paintState(task.status)}`
      : `${task.ref} is still in the base`,
    dependants.length > 0 && `These landed tasks were built on it: ${sample(dependants, 40)}`,
  ],
  exitCode: ({ revert }) => revert.status === "done" ? EXIT.ok : EXIT.error,
});
