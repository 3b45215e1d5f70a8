import { mergeAll, mergeOne } from "../../workflow/pull-request.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { by, flag, force, optional, text } from "../_core/fields.ts";
import { describeLandings, landingExitCode, landingLines } from "../_shared/landing.ts";

export default defineCommand({
  summary: "Land an approved PR, or all of them",
  details: "The checks run on the merged tree before the base moves, and --force never skips them. With --all, the " +
    "PRs are checked as one batch, which is bisected if it is red. Exits 2 for a PR that is not approved, and 1 if " +
    "one did not land.",
  examples: ["teamwork pr merge --pr P-0001", "teamwork pr merge --all"],
  input: {
    pr: optional(text("A PR's id, or its task")),
    all: flag("Land every approved PR"),
    by: by(),
    squash: flag("Land each as one commit, without its history"),
    keepBranch: flag("Keep the branch"),
    deleteBranch: flag("Delete the branch, which is the default"),
    force: force(),
  },
  async run({ pr: handle, all, by, squash, keepBranch, deleteBranch, force }, context) {
    if (all === (handle !== undefined)) throw usageError("pr merge", "give either --pr or --all");
    if (all && force) throw usageError("pr merge", "--force is for one PR at a time");
    if (keepBranch && deleteBranch) throw usageError("pr merge", "give either --keep-branch or --delete-branch");
    const team = await context.team();
    const who = team.identity({ by });
    const options = {
      squash,
      keepBranch: keepBranch || (deleteBranch ? false : undefined),
      signal: context.io.interrupted(),
    };
    const { report, pr } = handle === undefined
      ? { report: await mergeAll(team, who, options), pr: undefined }
      : await mergeOne(team, who, handle, { ...options, force });
    const landings = await describeLandings(team, report ?? { landed: [], returned: [], waiting: [], notes: [] });
    return { ...landings, alreadyMerged: report ? null : pr!.mergeCommit };
  },
  text(result, { pr }) {
    if (result.alreadyMerged) return [`${pr} is already merged, at ${result.alreadyMerged.slice(0, 7)}`];
    const lines = landingLines(result);
    return lines.length > 0 ? lines : ["no approved PR is waiting"];
  },
  exitCode: (result) => landingExitCode(result),
});
