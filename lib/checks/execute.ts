import type { Executed } from "../engine/evidence.ts";
import { messageOf } from "../engine/refusal.ts";
import { relay } from "../harness/output.ts";
import { removeTree } from "../platform/file-tree.ts";
import { replaceFile } from "../platform/files.ts";
import type { Env } from "../platform/host.ts";
import { type ProcessTree, spawnTree, writeInput } from "../platform/process.ts";
import { shellSteps } from "../platform/shell-steps.ts";
import { meansCannotRun } from "../platform/shell.ts";
import { checkEnvironment } from "./environment.ts";
import { ranNoTests } from "./no-tests.ts";

const KEPT_BYTES = 256 * 1024;
const GRACE_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A command line, and the terms on which it runs. */
export interface Execution {
  command: string;
  cwd: string;
  env: Env;
  timeoutSeconds: number;
  signal?: AbortSignal;
  /** Names the process while it runs, so that the next user of the folder can end it if we are killed. */
  processFile?: string;
}

/** How a command ended, and the end of what it printed. */
export type Ending = Pick<Executed, "outcome" | "exitCode" | "durationMs"> & { text: string };

/** The ending of a command that never started. */
export function couldNotRun(text: string): Ending {
  return { outcome: "unrunnable", exitCode: null, durationMs: 0, text };
}

/** Both outputs in their order of arrival, and how much was left out. Aborting stops the reading. */
async function capture(tree: ProcessTree, signal: AbortSignal): Promise<{ text: string; dropped: number }> {
  const merged = new TransformStream<Uint8Array, Uint8Array>();
  const writer = merged.writable.getWriter();
  const tail = relay(merged.readable, KEPT_BYTES, () => {});
  let bytes = 0;
  const write = (chunk: Uint8Array): Promise<void> => (bytes += chunk.length, writer.write(chunk));
  await Promise.allSettled(
    [tree.stdout, tree.stderr].map((pipe) => pipe.pipeTo(new WritableStream({ write }), { signal })),
  );
  await writer.close();
  return { text: await tail, dropped: Math.max(0, bytes - KEPT_BYTES) };
}

async function watch(tree: ProcessTree, { timeoutSeconds, signal }: Execution): Promise<Ending> {
  const began = performance.now();
  const reading = new AbortController();
  const captured = capture(tree, reading.signal);
  const stop = (): Promise<void> => tree.stop(GRACE_MS);
  let timedOut = false;
  const limit = setTimeout(() => (timedOut = true, stop()), Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS));
  signal?.addEventListener("abort", stop);
  const [{ code }] = await Promise.all([tree.status, writeInput(tree.stdin, "")]);
  const durationMs = Math.round(performance.now() - began);
  clearTimeout(limit);
  signal?.removeEventListener("abort", stop);
  await stop();
  // A process that got away from the tree may hold the pipes open for ever.
  const patience = setTimeout(() => reading.abort(), GRACE_MS);
  const { text: tail, dropped } = await captured.finally(() => clearTimeout(patience));
  const text = dropped > 0 ? `[${dropped} earlier bytes left out]\n${tail}` : tail;
  const noted = (note: string): string => `${text.trimEnd()}\n[${note}]\n`.trimStart();
  if (timedOut) {
    return { outcome: "timeout", exitCode: null, durationMs, text: noted(`ended after ${timeoutSeconds} s`) };
  }
  if (code === 0 && dropped === 0 && ranNoTests(text)) {
    return { outcome: "unrunnable", exitCode: code, durationMs, text: noted("no test was run, which is not a pass") };
  }
  const outcome = code === 0 ? "pass" : meansCannotRun(code) ? "unrunnable" : "fail";
  return { outcome, exitCode: code, durationMs, text };
}

/** Runs a command line once, and ends all that it started. An abort throws the signal's reason. */
export async function execute(execution: Execution): Promise<Ending> {
  const { command, cwd, signal, processFile } = execution;
  signal?.throwIfAborted();
  const temporary = Deno.makeTempDirSync({ prefix: "teamwork-" });
  let tree: ProcessTree | undefined;
  try {
    try {
      tree = spawnTree(shellSteps(command), { cwd, env: checkEnvironment(execution.env, cwd, temporary) });
    } catch (error) {
      return couldNotRun(messageOf(error));
    }
    if (processFile) replaceFile(processFile, JSON.stringify(tree.id));
    const ending = await watch(tree, execution);
    signal?.throwIfAborted();
    return ending;
  } finally {
    await tree?.stop(GRACE_MS);
    if (processFile) removeTree(processFile);
    removeTree(temporary);
  }
}
