import type { AnyCommand } from "../commands/_core/command.ts";
import { flag, optional, type Shape, text } from "../commands/_core/fields.ts";

/** The options that every command has. A command's own input of the same name wins, and also selects. */
export function commonOptions(): Shape {
  return {
    project: optional(text("The project's folder; by default, the one around the current folder")),
    team: optional(text("The team; by default, the current one")),
    json: flag("Print one JSON value"),
  };
}

/** A command as the command line sees it. */
export function withCommonOptions(command: AnyCommand): AnyCommand {
  return { ...command, input: { ...command.input, ...commonOptions(), ...command.input } };
}
