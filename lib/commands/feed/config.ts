import { notifyCommandOf, setNotifyCommand } from "../../engine/feed.ts";
import { defineCommand } from "../_core/command.ts";
import { optional, text } from "../_core/fields.ts";

export default defineCommand({
  summary: "Show or set the command that tells you of important and blocked posts",
  details: "The shell runs it with the body on standard input, and with TEAMWORK_FEED_TITLE, TEAMWORK_FEED_LEVEL, " +
    "TEAMWORK_FEED_FROM and TEAMWORK_FEED_TEAM set. It is kept in the ledger, so put no secret in it. " +
    "A team that has none uses the variable TEAMWORK_NOTIFY.",
  examples: [`teamwork feed config --command 'notify-send -- "$TEAMWORK_FEED_TITLE"'`],
  input: { command: optional(text("The shell command; an empty one clears it")) },
  async run({ command }, context) {
    const team = await context.team();
    if (command !== undefined) {
      await team.write(team.identity(), (draft) => setNotifyCommand(draft, command.trim() || null));
    }
    return { command: await team.read(notifyCommandOf) };
  },
  text: ({ command }) => [command ?? "This team has no notify command of its own."],
});
