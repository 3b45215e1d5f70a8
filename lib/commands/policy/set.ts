import { setPolicy } from "../../engine/policy.ts";
import { requireBranch } from "../../git/repository.ts";
import { gitOf } from "../../workflow/team-git.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { by, choice, integer, list, optional, text } from "../_core/fields.ts";
import { commandOrNone } from "../_shared/command-option.ts";
import { policyLines } from "./_show.ts";

export default defineCommand({
  summary: "Set the team's checks and gates",
  details: "An empty command clears it. Only the user and the CEO may change the policy, and no launched agent.",
  examples: ['teamwork policy set --check "npm test" --setup "npm ci" --copy .env'],
  input: {
    check: optional(text("The command that every task must pass")),
    quickCheck: optional(text("Stands in for the check at self-check; landing runs the full one")),
    setup: optional(text("The command that prepares a worktree")),
    copy: optional(list("Globs of ignored files that each worktree needs")),
    protect: optional(list("Globs of the paths that a change may weaken only with a reviewer's reason")),
    allowSecrets: optional(list("Globs of the paths whose secret-like text may land, such as test fixtures")),
    retries: optional(integer("How often a red check is run again")),
    base: optional(text("The branch that work lands on")),
    author: optional(choice(["role", "user"], "Whose identity commits carry")),
    timeout: optional(integer("A check's time limit, in seconds", 1)),
    places: optional(integer("How many checks run at once", 1)),
    by: by(),
  },
  async run({ by, ...given }, context) {
    if (Object.values(given).every((value) => value === undefined)) throw usageError("policy set", "nothing to change");
    const { check, quickCheck, setup, timeout, places, ...fields } = given;
    const team = await context.team();
    if (fields.base !== undefined) await requireBranch(gitOf(team), fields.base);
    return team.write(team.identity({ by }), (draft) => ({
      policy: setPolicy(draft, {
        ...fields,
        check: commandOrNone(check),
        quickCheck: commandOrNone(quickCheck),
        setup: commandOrNone(setup),
        checkTimeoutSeconds: timeout,
        checkPlaces: places,
      }),
    }));
  },
  text: policyLines,
});
