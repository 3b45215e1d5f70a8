import { type CommandPath, loadCommand } from "./catalog.ts";
import type { Context, Io } from "./command.ts";
import { validateInput } from "./validate.ts";

/** For callers that have nobody to tell or ask. */
export const SILENT: Io = {
  progress: () => {},
  stdin: () => new Blob().stream(),
  interrupted: () => new AbortController().signal,
};

/** Runs a command on input that has not been checked yet, and returns its data. */
export async function callCommand(path: CommandPath, input: unknown, context: Context): Promise<unknown> {
  const command = await loadCommand(path);
  return command.run(validateInput(path, command, input), context);
}
