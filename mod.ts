/**
 * Teamwork as a library: every command, with typed input and data. It never prints and never exits.
 *
 * @module
 */
import { callCommand, SILENT } from "./lib/commands/_core/call.ts";
import type { CommandPath } from "./lib/commands/_core/catalog.ts";
import { createContext, type Io } from "./lib/commands/_core/command.ts";
import type { Given } from "./lib/commands/_core/fields.ts";
import type { COMMANDS } from "./lib/commands/_registry.ts";
import type { Env } from "./lib/platform/host.ts";

export { Refusal } from "./lib/engine/refusal.ts";
export type { CommandPath };

type Declared<P extends CommandPath> = Awaited<ReturnType<(typeof COMMANDS)[P]>>["default"];

/** What a command takes. */
export type CommandInput<P extends CommandPath> = Given<Declared<P>["input"]>;

/** What a command returns: the value that `--json` prints. */
export type CommandResult<P extends CommandPath> = Awaited<ReturnType<Declared<P>["run"]>>;

/** Where a `Teamwork` acts. */
export interface Options {
  /** The project's folder, or any folder inside it. */
  project: string;
  team?: string;
  /** The environment of git, checks and agents. */
  env?: Env;
  io?: Partial<Io>;
}

/** One project's team. */
export class Teamwork {
  constructor(readonly options: Options) {}

  /** Runs a command. Throws a `Refusal` where the CLI would print one. */
  call<P extends CommandPath>(path: P, input: CommandInput<P>): Promise<CommandResult<P>> {
    const { project, team, env = {}, io } = this.options;
    const host = { cwd: project, env, now: (): Date => new Date() };
    const context = createContext(host, { project: ".", team }, { ...SILENT, ...io });
    return callCommand(path, input, context) as Promise<CommandResult<P>>;
  }
}
