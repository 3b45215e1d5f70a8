import { formatDependency, unmetDependencies } from "../../engine/dependencies.ts";
import { listEvidence } from "../../engine/evidence.ts";
import { addSpend, describeSpend, RUNS, UNKNOWN_SPEND } from "../../engine/run.ts";
import { resolveTask } from "../../engine/task-handle.ts";
import { MAX_ATTEMPTS } from "../../engine/task-return.ts";
import type { Judgement } from "../../engine/task.ts";
import { clip, plural } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, text } from "../_core/fields.ts";
import { block, type Line, paint, paintState } from "../_core/lines.ts";

function row(label: string, value: string | false | null): Line {
  return !!value && [paint("dim", label), value];
}

export default defineCommand({
  summary: "Show one task in full",
  examples: ["teamwork task show developer:T-0001"],
  args: ["handle"],
  input: { handle: text("The task's ref, id, key or title"), full: flag("Do not clip long text") },
  async run({ handle }, context) {
    return (await context.team()).read((state) => {
      const task = resolveTask(state, handle);
      const runs = state.list(RUNS, { task: task.ref });
      const spend = runs.map((run) => run.spend).reduce(addSpend, UNKNOWN_SPEND);
      return { task, waitingFor: unmetDependencies(state, task).map(formatDependency), runs: runs.length, spend };
    });
  },
  text({ task, waitingFor, runs, spend }, { full }) {
    const shown = (text: string): string => full ? text : clip(text, 2000);
    const section = (title: string, text: string | null): Line[] =>
      text ? [paint("bold", title), ...block(shown(text))] : [];
    const judged = (title: string, judgement: Judgement | null): Line[] => {
      if (!judgement) return [];
      const { result, by, commit, note, evidence } = judgement;
      const heading = `${title}: ${result} by ${by}${commit ? ` at ${commit.slice(0, 7)}` : ""}`;
      // The note is quoted, so that no line of it can pass for evidence.
      const evidenceLines = block(shown(listEvidence(evidence)));
      return [paint("bold", heading), ...evidenceLines, ...block(shown(note.trim()), "  > ")];
    };
    return [
      `${paint("bold", task.ref)} [${task.priority}] ${task.title}`,
      row("status", paintState(task.skipped ? "skipped" : task.status)),
      row("key", task.key),
      row("held by", task.claimedBy),
      row("attempts", task.attempts > 0 && `${task.attempts} of ${MAX_ATTEMPTS} spent`),
      row("after", task.deps.map(formatDependency).join(", ")),
      row("waits for", task.status === "todo" && waitingFor.join(", ")),
      row("check", task.check),
      row("owns", task.owns.join(", ")),
      row("tags", [...task.tags, ...(task.bug ? ["bug"] : []), ...(task.review ? [] : ["no review"])].join(", ")),
      row("shared", task.shared),
      row("branch", task.branch),
      row("worktree", task.worktree),
      row("pr", task.pr),
      row("landed", task.mergeCommit),
      row("spent", runs > 0 && `${plural(runs, "run")}, ${describeSpend(spend)}`),
      ...section("Details", task.body),
      ...section(task.status === "blocked" ? "Blocked" : "Came back", task.feedback),
      ...section("Flags", task.status === "review" ? task.flags.join("\n") : null),
      ...judged("Self-check", task.selfcheck),
      ...judged("Review", task.verdict),
      ...section("Evidence", listEvidence(task.evidence)),
      ...section("Result", task.result),
    ];
  },
});
