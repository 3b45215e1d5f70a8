import { EXIT, Refusal } from "../../engine/refusal.ts";
import type { Host } from "../../platform/host.ts";
import type { Selection } from "../../store/locate.ts";
import type { Team } from "../../store/team.ts";
import { openRecovered } from "../../workflow/open-team.ts";
import type { Input, Shape } from "./fields.ts";
import type { Lines } from "./lines.ts";

/** How a running command reaches whoever called it. */
export interface Io {
  /** Tells of a step in a long operation. It is never part of the result. */
  progress(line: string): void;
  /** Replaces the live view. Absent unless a person watches on a terminal. */
  live?(frame: Lines): void;
  /** Shows the lines and reads one line of answer. Absent unless a person is at a terminal. */
  ask?(question: Lines): Promise<string>;
  /** Standard input. */
  stdin(): ReadableStream<Uint8Array>;
  /** Aborts on Ctrl-C. Calling this makes the command responsible for ending. */
  interrupted(): AbortSignal;
  /** Absent unless the command line is the caller. */
  faces?: Faces;
}

/** A dashboard that is being served. */
export interface Dashboard {
  url: string;
  /** Works once. It is for a browser's command line, which other users of the machine can read. */
  oneTimeUrl: string;
  close(): Promise<void>;
}

/** The other faces, which commands start but do not import, because the faces stand on the commands. */
export interface Faces {
  /** Serves MCP on standard input and output until the client leaves. */
  mcp(context: Context): Promise<void>;
  /** Starts the dashboard on loopback. Port 0 means any free one. */
  web(context: Context, port: number): Promise<Dashboard>;
  /** The completion script for a shell. */
  completions(shell: "bash" | "zsh" | "fish" | "powershell"): Promise<string>;
}

/** The other faces, or a refusal where there is no command line. */
export function facesOf({ io }: Context): Faces {
  if (io.faces) return io.faces;
  throw new Refusal("command-line-only", "this command works only from the command line", "Run it there.", EXIT.usage);
}

/** What a command is handed. */
export interface Context {
  host: Host;
  selection: Selection;
  io: Io;
  /** Opens the selected team. */
  team(): Promise<Team>;
}

/** The one declaration from which the CLI, `--json`, the library, MCP, the web API and the reference all come. */
export interface Command<S extends Shape = Shape, Result = unknown> {
  /** One sentence with no full stop. */
  summary: string;
  /** A paragraph for the command's own help. */
  details?: string;
  /** Whole command lines, starting with `teamwork`. */
  examples: readonly string[];
  /** The inputs that are positional, in order. A list in last place takes all that remain. */
  args?: readonly (keyof S & string)[];
  /** One-letter spellings, such as `{ n: "limit" }`. */
  short?: Readonly<Record<string, keyof S & string>>;
  input: S;
  /** Acts, and returns JSON data. It never prints. */
  run(input: Input<S>, context: Context): Result | Promise<Result>;
  text(result: Result, input: Input<S>): Lines;
  /** The exit code of a result that is not a refusal. The default is 0. */
  exitCode?(result: Result): number;
}

/** Any command, as the faces see it. */
// deno-lint-ignore no-explicit-any
export type AnyCommand = Command<any, any>;

/** Declares a command, as the default export of the file at the command's path. */
export function defineCommand<S extends Shape, Result>(command: Command<S, Result>): Command<S, Result> {
  return command;
}

/** Builds what a command is handed. */
export function createContext(host: Host, selection: Selection, io: Io): Context {
  return { host, selection, io, team: () => openRecovered(host, selection, io.progress) };
}

/** An input's name as it is typed: `TITLE` or `--no-review`. */
export function spelling(command: AnyCommand, name: string): string {
  const kebab = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return command.args?.includes(name) ? kebab.toUpperCase() : `--${kebab}`;
}

/** The refusal of a command line or input that does not fit the declaration. */
export function usageError(path: string, message: string): Refusal {
  return new Refusal("usage", message, `See: teamwork ${path}${path && " "}--help`, EXIT.usage);
}
