import { hashArtifacts } from "../../checks/artifacts.ts";
import { describeEvidence } from "../../engine/evidence.ts";
import { EXIT } from "../../engine/refusal.ts";
import { resolveTask } from "../../engine/task-handle.ts";
import { clip } from "../../engine/text.ts";
import { proveRepro, tellRepro } from "../../workflow/repro.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { by, force, optional, repeated, text } from "../_core/fields.ts";
import { block } from "../_core/lines.ts";

export default defineCommand({
  summary: "Prove that a defect was there before its fix and is gone after it",
  details: "With --command the proof is run: the fix's test files are laid over the old code, where the command must " +
    "fail, and on the fix it must pass. Otherwise all four --pre and --post options are needed, and it is attested.",
  examples: [
    'teamwork tests repro developer:T-0001 --by developer --command "npm test"',
    'teamwork tests repro T-0001 --pre-rev main --pre-evidence "1 failed" --post-rev HEAD --post-evidence "9 passed"',
  ],
  args: ["task"],
  input: {
    task: text("The defect's task"),
    role: optional(text("The queue that has the task, if several have that id")),
    command: optional(text("The command that shows the defect")),
    preRev: optional(text("The old code; with --command, by default where the task's branch started")),
    preEvidence: optional(text('The failing run; it must contain "fail"')),
    postRev: optional(text("The fix; with --command, by default the task's branch")),
    postEvidence: optional(text('The passing run; it must contain "pass"')),
    artifact: optional(repeated("A file inside the project that shows the result; it is hashed")),
    force: force(),
    by: by(),
  },
  async run({ preRev, postRev, preEvidence, postEvidence, force, ...input }, context) {
    const team = await context.team();
    const who = team.identity({ by: input.by });
    const { ref: task } = await team.read((state) => resolveTask(state, input.task, input.role));
    const artifacts = await hashArtifacts(team, input.artifact);
    const command = input.command?.trim();
    if (command) {
      const request = { command, preRev, postRev, artifacts, signal: context.io.interrupted() };
      const { problem, runs } = await proveRepro(team, who, task, request);
      return { task, problem, evidence: runs };
    }
    if (!preRev || !postRev || preEvidence === undefined || postEvidence === undefined) {
      throw usageError("tests repro", "give --command, or --pre-rev, --pre-evidence, --post-rev and --post-evidence");
    }
    const told = { task, preRev, postRev, preEvidence, postEvidence, artifacts, force };
    const { pre, post } = await tellRepro(team, who, told);
    return { task, problem: null, evidence: [pre, post] };
  },
  text: ({ task, problem, evidence }) =>
    problem ? [`no proof was recorded for ${task}`, ...block(problem)] : [
      `recorded the proof of ${task}`,
      ...evidence.map((one, index) => [`  ${index === 0 ? "before" : "after"}`, clip(describeEvidence(one))]),
    ],
  exitCode: ({ problem }) => problem ? EXIT.error : EXIT.ok,
});
