import type { State } from "../engine/state.ts";
import { OPEN } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import { shellQuote } from "../platform/shell.ts";
import { pursuitOf } from "../supervisor/goal/record.ts";
import { type TeamStatus, teamStatus } from "../supervisor/status.ts";
import { defineCommand } from "./_core/command.ts";
import { flag, limit, workspace } from "./_core/fields.ts";
import { paint } from "./_core/lines.ts";
import { statusLines } from "./_shared/status-view.ts";

/** The command that moves on a team that nobody supervises, if it has anything left to do. */
function nextCommand(state: State, { goal, counts, agents }: TeamStatus): string | null {
  const isOpen = OPEN.some((status) => counts[status] > 0);
  if (!isOpen && counts.done > 0) return goal ? "teamwork loop" : null;
  if (pursuitOf(state).since !== null || (!isOpen && goal && teamRecord(state).git)) return "teamwork run";
  if (!isOpen) return null;
  return agents.some(({ harness }) => harness !== null) ? "teamwork start" : "teamwork loop";
}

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
    const command = status.supervised ? null : await team.read((state) => nextCommand(state, status));
    const next = command && context.selection.team !== undefined
      ? `${command} --team ${shellQuote(team.name)}`
      : command;
    return { ok: true, ready, ...status, conflicts, next };
  },
  text: (status) => [
    ...statusLines(status),
    ...status.conflicts.map(({ tasks, files }) =>
      paint("yellow", `warning: ${tasks.join(" and ")} would conflict in ${files.slice(0, 5).join(", ")}`)
    ),
    ...status.next ? ["", `Next: ${status.next}`] : [],
  ],
});
