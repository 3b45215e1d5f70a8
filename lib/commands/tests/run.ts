import { EXIT } from "../../engine/refusal.ts";
import { testStanding } from "../../engine/standing.ts";
import { baseFingerprint } from "../../workflow/fingerprint.ts";
import { runTestRecord } from "../../workflow/verify.ts";
import { defineCommand } from "../_core/command.ts";
import { by, choice, force, optional, repeated, text, withDefault } from "../_core/fields.ts";
import { block, paintState } from "../_core/lines.ts";
import { backingLines, redOutput } from "../_shared/evidence.ts";

export default defineCommand({
  summary: "Run a test record, or attest one that has no command",
  details: "To claim a pass is to run the command, which the layer's own role does; a red run exits 1. " +
    "A record without a command passes only on another role's word.",
  examples: [
    "teamwork tests run TS-0001 --by developer",
    'teamwork tests run TS-0002 --by tester --result fail --evidence "The login form hangs"',
  ],
  args: ["id"],
  input: {
    id: text("The record's id, or part of its layer/area"),
    result: withDefault(choice(["pass", "fail"], "What is claimed"), "pass"),
    evidence: optional(text("What was seen; needed unless a command is run")),
    rev: optional(text("The revision that was tested, or to run the command on; by default the base")),
    command: optional(text("The record's first command; only the user and the CEO may replace one")),
    baseline: optional(text("The state before the run")),
    artifact: optional(repeated("A file inside the project that shows the result; it is hashed")),
    replay: optional(text("A command with which someone else can see the same")),
    force: force(),
    by: by(),
  },
  async run({ id, by, artifact, ...claim }, context) {
    const team = await context.team();
    const terms = { signal: context.io.interrupted(), progress: context.io.progress };
    const test = await runTestRecord(team, team.identity({ by }), id, { ...claim, artifacts: artifact, ...terms });
    const status = testStanding(test, await baseFingerprint(team));
    return { test: { ...test, status }, output: redOutput(team, test.executed) };
  },
  text: ({ test, output }) => [
    `${test.id} ${test.key} ${paintState(test.status)}`,
    ...backingLines(test),
    ...block(output, "  | "),
    test.status === "stale" && "It passed, but the base has other code. Once that has landed, run: teamwork verify",
  ],
  exitCode: ({ test }) => test.executed && test.status === "failing" ? EXIT.error : EXIT.ok,
});
