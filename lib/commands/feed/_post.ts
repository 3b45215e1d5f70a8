import type { Level } from "../../engine/feed.ts";
import { EXIT } from "../../engine/refusal.ts";
import { type Posted, postToFeed } from "../../workflow/feed.ts";
import { type Command, defineCommand, usageError } from "../_core/command.ts";
import { by, choice, flag, optional, text } from "../_core/fields.ts";

const INPUT = {
  body: optional(text("The details")),
  title: text("A short subject"),
  level: optional(choice(["info", "important"], "info is only recorded; important also reaches the user")),
  blocked: flag("Something blocks you; this reaches the user, and takes no --level"),
  by: by(),
};

const OUTCOMES = {
  "not-due": "",
  "no-command": "; nobody was notified, as there is no notify command (teamwork feed config --command CMD)",
  sent: "; the user was notified",
  failed: "; the notify command failed: ",
};

/** A command that posts to the feed, at `usual` level unless told otherwise. */
export function postCommand(
  help: Pick<Command, "summary" | "details" | "examples">,
  usual: Level,
): Command<typeof INPUT, Posted> {
  return defineCommand({
    ...help,
    args: ["body"],
    input: INPUT,
    async run({ title, body, level, blocked, by }, context) {
      if (blocked && level) throw usageError("feed post", "--blocked cannot be combined with --level");
      const team = await context.team();
      return postToFeed(team, team.identity({ by }), { title, body, level: blocked ? "blocked" : level ?? usual });
    },
    text: (
      { post, notification, error },
    ) => [`${post.id} posted (${post.level})${OUTCOMES[notification]}${error ?? ""}`],
    exitCode: ({ notification }) => notification === "failed" ? EXIT.error : EXIT.ok,
  });
}
