import { defineCommand } from "../_core/command.ts";
import { text } from "../_core/fields.ts";
import { send, SEND_FIELDS, sentExitCode, sentLines } from "../_shared/messaging.ts";
import { NAME_FIELD, openNamed, TEAM_FIELD } from "./_team.ts";

export default defineCommand({
  summary: "Steer a running teammate, or resume one that has ended",
  details: "A finished or failed teammate has its task reopened, so that what it does next is committed and checked. " +
    "A pending one is refused.",
  examples: ['teamwork teams message my-feature qa "Skip the flaky screenshot test for now"'],
  args: ["team", "name", "text"],
  input: { team: TEAM_FIELD, name: NAME_FIELD, text: text("The message"), ...SEND_FIELDS },
  run: async ({ team, name, text, wait }, context) =>
    send(await openNamed(context, team), { to: name, text, wait }, context.io),
  text: sentLines,
  exitCode: sentExitCode,
});
