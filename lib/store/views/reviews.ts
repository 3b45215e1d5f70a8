import { PULL_REQUESTS, type PullRequest } from "../../engine/pull-request.ts";
import { grammarOf } from "./markdown.ts";
import { day, fieldsOf, type View } from "./view.ts";

export const REVIEWS_VIEW: View<PullRequest> = {
  file: "Reviews.md",
  title: "Pull requests",
  command: "pr list",
  codec: {
    kind: PULL_REQUESTS,
    grammar: grammarOf("P-\\d+", "lists"),
    recordId: ({ id }) => id,
    section: (pr) => ({
      id: pr.id,
      label: pr.title,
      fields: fieldsOf({
        status: pr.status,
        task: pr.task.slice(pr.task.lastIndexOf(":") + 1),
        role: pr.role,
        author: pr.author,
        branch: pr.branch,
        base: pr.base,
        opened: day(pr.opened),
        updated: day(pr.updated),
        reviewer: pr.reviewer,
        merge_commit: pr.mergeCommit,
        summary: pr.summary,
      }),
    }),
  },
};
