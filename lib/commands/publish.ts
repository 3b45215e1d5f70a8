import { publish } from "../supervisor/goal/publish.ts";
import { defineCommand } from "./_core/command.ts";
import { optional, text } from "./_core/fields.ts";

export default defineCommand({
  summary: "Push the team's base, and open or update its draft pull request",
  details: "It needs the GitHub CLI, gh. The description gives the evidence for each criterion, and is written anew " +
    "each time. A base that is itself the pull request's target is pushed as teamwork/<goal>. No push is forced.",
  examples: ["teamwork publish", "teamwork publish --remote upstream --into develop"],
  input: {
    remote: optional(text("The remote; by default the only one, else origin")),
    into: optional(text("The branch that the pull request is for; by default, the one that the work started from")),
  },
  run: async (destination, context) => publish(await context.team(), destination),
  text: ({ url, remote, branch, into, commit, created }) => [
    `Pushed ${commit.slice(0, 7)} to ${remote}/${branch}.`,
    `${created ? "Opened a draft" : "Updated the"} pull request into ${into}: ${url}`,
  ],
});
