import { COMMIT_TYPES } from "../engine/commit-message.ts";
import { pascal } from "../engine/names.ts";
import { Refusal } from "../engine/refusal.ts";
import { roleTitle } from "../engine/roles.ts";
import { plural, sample } from "../engine/text.ts";
import { commitByHand } from "../workflow/commit-by-hand.ts";
import { defineCommand } from "./_core/command.ts";
import { choice, flag, integer, list, optional, text, withDefault } from "./_core/fields.ts";
import { block } from "./_core/lines.ts";
import { workingFolder } from "./_shared/landing.ts";

const REQUIRED = ["goal", "deliverable", "why", "status", "result"] as const;

export default defineCommand({
  summary: "Commit a change-set in the team's style, under the role's identity",
  details: "It needs --goal, --deliverable, --why, --status and --result, and --paths or --all. " +
    "The project's hooks and signing apply. The base branch and a large file outside Git LFS are refused with exit 2.",
  examples: [
    'teamwork commit --role developer --task T-0001 --type feat --all --goal "Read settings" ' +
    '--deliverable "parse the config" --why "The CLI needs it" --status done --result "12 tests pass"',
  ],
  input: {
    role: optional(text("The role or agent that commits; by default, developer")),
    type: withDefault(choice(COMMIT_TYPES, "The kind of change"), "chore"),
    area: optional(text("The scope in the subject; it is kept on the task")),
    task: optional(text("The task whose branch this is")),
    producers: optional(text("Who made it; by default, the task's authors")),
    goal: optional(text("What the work is for")),
    deliverable: optional(text("What this commit holds; it is also the subject")),
    why: optional(text("Why it is made this way")),
    status: optional(text("How far the work has come")),
    result: optional(text("What was tested, and what that gave")),
    docs: optional(text("The documents that it touches")),
    refs: optional(text("Related tasks, decisions or links")),
    paths: optional(list("The paths to commit; anything else that is staged stays staged")),
    all: flag("Commit every change"),
    allowMain: flag("Commit on the base, or off the task's branch"),
    dryRun: flag("Show the message and the files, and change nothing"),
    noCheckLfs: flag("Allow large files outside Git LFS"),
    lfsThreshold: withDefault(integer("The size in bytes above which a file must be under Git LFS"), 1_000_000),
  },
  async run(input, context) {
    const { type, area, task: handle, producers, goal, deliverable, why, status, result, docs, refs, paths, all } =
      input;
    const team = await context.team();
    const usual = team.identity().launchedAs ?? /^([^:\s]+):T-\d+$/i.exec(handle ?? "")?.[1] ?? "developer";
    return commitByHand(team, team.identity({ by: input.role ?? usual }), {
      folder: workingFolder(context, team),
      task: handle,
      area,
      paths: all || !paths?.length ? undefined : paths,
      allowMain: input.allowMain,
      dryRun: input.dryRun,
      lfsThreshold: input.noCheckLfs ? null : input.lfsThreshold,
      text(role, task) {
        const missing = REQUIRED.filter((name) => !input[name]?.trim()).map((name) => `--${name}`);
        if (!all && !paths?.length) missing.push("--paths or --all");
        if (missing.length > 0) {
          throw new Refusal("incomplete-commit", `a commit needs ${missing.join(", ")}`, "See: teamwork commit --help");
        }
        const fields = {
          Task: task?.id,
          Role: roleTitle(role),
          Producers: producers ?? (task?.authors.length ? task.authors : [role]).map(pascal).sort().join(", "),
          Goal: goal,
          Deliverable: deliverable,
          Why: why,
          Status: status,
          Result: result,
          Docs: docs,
          Refs: refs,
        };
        return { type, scope: area || task?.id || role, subject: deliverable!, fields, role };
      },
    });
  },
  text({ commit, branch, files, message }, { dryRun }) {
    if (dryRun) {
      return [...block(message, ""), "", `would commit ${plural(files.length, "file")}: ${sample(files, 40)}`];
    }
    if (commit === null) return ["nothing to commit"];
    return [
      `committed ${commit.slice(0, 7)} on ${branch ?? "HEAD"}: ${message.split("\n", 1)[0]} (${
        plural(files.length, "file")
      })`,
    ];
  },
});
