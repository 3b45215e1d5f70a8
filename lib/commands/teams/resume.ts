import { defineCommand } from "../_core/command.ts";
import { text, withDefault } from "../_core/fields.ts";
import { sentExitCode, sentLines } from "../_shared/messaging.ts";
import message from "./message.ts";

export default defineCommand({
  summary: "Resume a teammate in its own session, with a message",
  examples: ['teamwork teams resume my-feature backend "The review is in: handle empty input too"'],
  args: ["team", "name", "text"],
  input: { ...message.input, text: withDefault(text("The message"), "Go on with your task.") },
  run: (input, context) => message.run(input, context),
  text: sentLines,
  exitCode: sentExitCode,
});
