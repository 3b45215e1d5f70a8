import { commandLine } from "./executable.ts";
import type { Env } from "./host.ts";
import { listProcesses, TREE_VARIABLE } from "./process-table.ts";
import { type ProcessId, stopTree } from "./process-tree.ts";

export { findExecutable, PATH_DELIMITER } from "./executable.ts";
export { type ProcessId, stopTree } from "./process-tree.ts";
export { shellCommand, shellQuote } from "./shell.ts";

/** Where a process starts. */
export interface SpawnOptions {
  cwd: string;
  /** The whole environment: nothing else is inherited. */
  env: Env;
}

let current: ProcessId | undefined;

/** The process that runs this code. */
export function currentProcess(): ProcessId {
  return current ??= { pid: Deno.pid, started: listProcesses(Deno.pid)[0].started };
}

/** Whether that very process still runs. A zombie does not, nor does a stranger with the same pid. */
export function isAlive(id: ProcessId): boolean {
  return listProcesses(id.pid).some(({ pid, started }) => pid === id.pid && started === id.started);
}

function identify(pid: number): ProcessId {
  // A child that has ended already has no start time to read. Ours is a lower bound for its descendants.
  return { pid, started: listProcesses(pid)[0]?.started ?? currentProcess().started };
}

function command(argv: readonly string[], { cwd, env }: SpawnOptions, options: Deno.CommandOptions): Deno.Command {
  const { program, ...line } = commandLine(argv, env, cwd);
  return new Deno.Command(program, { ...line, ...options, cwd, env, clearEnv: true });
}

/** Writes all of a process's input and closes it. A process may end without reading it. */
export async function writeInput(stdin: WritableStream<Uint8Array>, input: string | Uint8Array): Promise<void> {
  const bytes = typeof input === "string" ? new TextEncoder().encode(input) : input;
  await ReadableStream.from(bytes.length > 0 ? [bytes] : []).pipeTo(stdin).catch(() => {});
}

/** A process together with everything it starts. */
export interface ProcessTree {
  readonly id: ProcessId;
  readonly stdin: WritableStream<Uint8Array>;
  readonly stdout: ReadableStream<Uint8Array>;
  readonly stderr: ReadableStream<Uint8Array>;
  /** Settles when the root ends. Descendants may still hold the pipes open, so call `stop` next. */
  readonly status: Promise<Deno.CommandStatus>;
  /** Ends what is left of the tree, as {@link stopTree} does. Safe to call more than once. */
  stop(graceMs?: number): Promise<void>;
}

/**
 * Starts a process in a session of its own: it has no terminal to prompt on, and Ctrl-C does not reach it.
 * Throws `Deno.errors.NotFound` when the program or the folder is missing.
 */
export function spawnTree(argv: readonly string[], { cwd, env }: SpawnOptions): ProcessTree {
  const tree = crypto.randomUUID();
  const marks = env[TREE_VARIABLE] ? `${env[TREE_VARIABLE]},${tree}` : tree;
  const child = command(argv, { cwd, env: { ...env, [TREE_VARIABLE]: marks } }, {
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
    detached: Deno.build.os !== "windows",
  }).spawn();
  const id = { ...identify(child.pid), tree };
  let stopped: Promise<void> | undefined;
  return {
    id,
    stdin: child.stdin,
    stdout: child.stdout,
    stderr: child.stderr,
    status: child.status,
    stop: (graceMs) => stopped ??= stopTree(id, { graceMs, justExited: true }).then(() => {}),
  };
}

/** How {@link runProcess} runs a command. */
export interface RunOptions extends SpawnOptions {
  stdin?: string | Uint8Array;
  /** Ends the command and its descendants after this long. Implies `detached`. */
  timeoutMs?: number;
  /** Runs it without a terminal, so that a passphrase prompt fails instead of waiting. */
  detached?: boolean;
}

/** How a command ended. Death by a signal gives 128 plus the signal's number. */
export interface RunResult {
  code: number;
  stdout: string;
  stderr: string;
  timedOut?: boolean;
}

/** Feeds a tree its input and gathers its output, ending the tree if that takes longer than `timeoutMs`. */
export async function collectOutput(
  tree: ProcessTree,
  timeoutMs: number,
  stdin: string | Uint8Array = "",
): Promise<RunResult> {
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    tree.stop();
  }, timeoutMs);
  const [stdout, stderr, { code }] = await Promise.all([
    new Response(tree.stdout).text(),
    new Response(tree.stderr).text(),
    tree.status,
    writeInput(tree.stdin, stdin),
  ]).finally(() => clearTimeout(timer));
  if (!timedOut) return { code, stdout, stderr };
  await tree.stop();
  return { code: code || 124, stdout, stderr, timedOut };
}

/**
 * Runs a short command to its end, holding all its output in memory.
 * Throws `Deno.errors.NotFound` when the program or the folder is missing.
 */
export async function runProcess(argv: readonly string[], options: RunOptions): Promise<RunResult> {
  const { stdin, timeoutMs } = options;
  if (timeoutMs !== undefined) return collectOutput(spawnTree(argv, options), timeoutMs, stdin);
  const child = command(argv, options, {
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
    detached: options.detached === true && Deno.build.os !== "windows",
  }).spawn();
  const [output] = await Promise.all([child.output(), stdin !== undefined && writeInput(child.stdin, stdin)]);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return { code: output.code, stdout: decoder.decode(output.stdout), stderr: decoder.decode(output.stderr) };
}

/** Starts a process that outlives this one and any tree that this one is part of. Its output is discarded. */
export function spawnDetached(argv: readonly string[], { cwd, env }: SpawnOptions): ProcessId {
  const { [TREE_VARIABLE]: _, ...unmarked } = env;
  const child = command(argv, { cwd, env: unmarked }, { stdin: "null", stdout: "null", stderr: "null", detached: true })
    .spawn();
  child.unref();
  return identify(child.pid);
}

/** Hands the terminal to a program until it ends, and returns its exit code. */
export async function runInteractive(argv: readonly string[], options: SpawnOptions): Promise<number> {
  const child = command(argv, options, { stdin: "inherit", stdout: "inherit", stderr: "inherit" }).spawn();
  return (await child.status).code;
}
