import { COMMANDS } from "../_registry.ts";
import type { AnyCommand } from "./command.ts";

/** The path of a command, such as `task add`. */
export type CommandPath = keyof typeof COMMANDS;

/** Other spellings of a command or a group. */
export const ALIASES: ReadonlyMap<string, string> = new Map([
  ["teams c", "teams create"],
  ["teams a", "teams add"],
  ["teams s", "teams status"],
  ["teams rm", "teams remove"],
  ["teams d", "teams disband"],
  ["teams ls", "teams list"],
]);

/** The paths of all commands, sorted. */
export function commandPaths(): CommandPath[] {
  return Object.keys(COMMANDS) as CommandPath[];
}

/** Whether this is the whole path of a command. */
export function isCommandPath(path: string): path is CommandPath {
  return Object.hasOwn(COMMANDS, path);
}

/** Loads one command, and no other. */
export async function loadCommand(path: CommandPath): Promise<AnyCommand> {
  return (await COMMANDS[path]()).default;
}
