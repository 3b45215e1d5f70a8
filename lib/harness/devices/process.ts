import type { ProcessTree, SpawnOptions } from "../../platform/process.ts";
import { within } from "../../platform/wait.ts";
import { type DeviceShell, quoted } from "./shell.ts";

const LINE_BYTES = 16 * 1024;
/** How long a device gets to confirm a stop, before it is taken for lost. */
const STOP_MS = 8000;
/** What `ssh` exits with when the connection breaks. */
const LOST = 255;

/** Where on a device a process keeps its input, and the mark by which its descendants are found. */
export interface ProcessPlace extends SpawnOptions {
  spool: string;
  mark: string;
}

/** Bytes as one line of ASCII that `printf %b` turns back. */
function escaped(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes).replace(/[^ -[\]-~]/g, (byte) => {
    return `\\0${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  });
}

/** A stream that takes output whether or not anybody still reads it. */
function outlet(): { stream: ReadableStream<Uint8Array>; add(bytes: Uint8Array): void; close(): void } {
  let controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  const stream = new ReadableStream<Uint8Array>({
    start: (given) => void (controller = given),
    cancel: () => controller = undefined,
  });
  return { stream, add: (bytes) => controller?.enqueue(bytes), close: () => controller?.close() };
}

/** Starts a program in a device's shell, which is busy until it ends. `env` is added to the device's own. */
export function spawnIn(shell: DeviceShell, argv: readonly string[], place: ProcessPlace): ProcessTree {
  const { spool, mark, cwd, env } = place;
  const [stdout, stderr] = [outlet(), outlet()];
  const started = Promise.withResolvers<void>();
  let hasEnded = false;
  // Once the program has ended, the shell would take such a line for a command.
  const say = (line: string): Promise<void> =>
    started.promise.then(() => hasEnded ? undefined : shell.write(`${line}\n`));
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const script = quoted("tw_run", spool, mark, cwd, ...variables, "--", ...argv);
  const status = shell.step(script, { started: started.resolve, stdout: stdout.add, stderr: stderr.add })
    .then((code = LOST) => {
      hasEnded = true;
      shell.write("leave\n");
      started.resolve();
      stdout.close();
      stderr.close();
      return { code, success: code === 0, signal: null };
    });
  const stop = async (): Promise<void> => {
    say("stop");
    if (!await within(STOP_MS, status)) await shell.close();
    await status;
  };
  let stopped: Promise<void> | undefined;
  return {
    id: shell.id,
    stdin: new WritableStream({
      async write(bytes): Promise<void> {
        for (let at = 0; at < bytes.length; at += LINE_BYTES) {
          await say(`data${escaped(bytes.subarray(at, at + LINE_BYTES))}`);
        }
      },
      close: () => say("close"),
    }),
    stdout: stdout.stream,
    stderr: stderr.stream,
    status,
    stop: () => stopped ??= stop(),
  };
}
