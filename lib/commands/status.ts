import { teamStatus } from "../supervisor/status.ts";
import { defineCommand } from "./_core/command.ts";
import { flag, limit, workspace } from "./_core/fields.ts";
import { paint } from "./_core/lines.ts";
import { statusLines } from "./_shared/status-view.ts";

export default defineCommand({
  summary: "Show who is doing what, what it has cost, and what needs you",
  examples: ["teamwork status", "teamwork status --watch"],
  input: {
    watch: flag("Keep showing it until Ctrl-C"),
    limit: limit(10),
    workspace: workspace(),
  },
  async run({ watch, limit }, context) {
    const team = await context.team();
    if (watch) await (await import("./_shared/watching.ts")).showTeam(team, context.io, context.io.interrupted());
    const status = await teamStatus(team, limit);
    const { doing, selfcheck, review } = status.counts;
    const conflicts = doing + selfcheck + review < 2
      ? []
      : await (await import("../workflow/branch-conflicts.ts")).conflictingBranches(team);
    const ready = status.agents.some(({ harness, state }) => harness !== null && state !== "stopped") &&
      !status.needs.some(({ kind }) => kind === "harness" || kind === "budget");
    return { ok: true, ready, ...status, conflicts };
  },
  text: (status) => [
    ...statusLines(status),
    ...status.conflicts.map(({ tasks, files }) =>
      paint("yellow", `warning: ${tasks.join(" and ")} would conflict in ${files.slice(0, 5).join(", ")}`)
    ),
  ],
});
