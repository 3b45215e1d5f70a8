import { Refusal } from "../../engine/refusal.ts";
import { type ProcessId, type ProcessTree, shellQuote } from "../../platform/process.ts";
import { within } from "../../platform/wait.ts";
import functions from "./functions.sh" with { type: "text" };
import { Sections } from "./sections.ts";

const LEAVE_MS = 2000;
const ERROR_CHARS = 2000;

/** What a step reads, and where its output goes. */
export interface StepStreams {
  /** Called once the shell has read the whole script, so that it cannot take the input for more of it. */
  started?(): void;
  stdout(bytes: Uint8Array): unknown;
  stderr(bytes: Uint8Array): unknown;
}

/** Words as a POSIX shell reads them back, whatever they hold. */
export function quoted(...words: readonly string[]): string {
  return words.map((word) => shellQuote(word, "linux")).join(" ");
}

/** Gathers text that arrives in pieces. */
class Text {
  value = "";
  readonly #decoder = new TextDecoder();
  add = (bytes: Uint8Array): void => void (this.value += this.#decoder.decode(bytes, { stream: true }));
}

/**
 * A POSIX shell on a device that runs one step after another. A whole run needs only one, so on a cluster it is one
 * job. Everything travels on its standard input, where no other shell reads it and no process list shows it.
 */
export class DeviceShell implements AsyncDisposable {
  /** The shell has ended, or the way to it has. */
  isLost = false;
  readonly #tree: ProcessTree;
  readonly #word = crypto.randomUUID();
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #stdout: Sections;
  readonly #stderr: Sections;
  /** What was printed between steps: the words of a login script, of OpenSSH or of a scheduler. */
  readonly #remarks = new Text();

  constructor(readonly name: string, tree: ProcessTree) {
    this.#tree = tree;
    this.#input = tree.stdin.getWriter();
    this.#stdout = new Sections(tree.stdout, this.#word);
    this.#stderr = new Sections(tree.stderr, this.#word);
    this.write(`tw_word=${this.#word}\n${functions}\n`);
    // Whatever outlives the way to the shell, such as a shared SSH connection that hangs, keeps the pipes open.
    const pipes = [this.#stdout, this.#stderr];
    tree.status.then(() => within(LEAVE_MS / 4, Promise.all(pipes.map(({ ended }) => ended))))
      .then(() => pipes.forEach((pipe) => pipe.cancel()));
  }

  /** The local process that leads to the shell. */
  get id(): ProcessId {
    return this.#tree.id;
  }

  /** The last that was printed outside any step. */
  get remarks(): string {
    return this.#remarks.value.trim().slice(-ERROR_CHARS);
  }

  /** Writes to the step in progress. A shell that has gone is noticed by that step, not here. */
  write(data: string | Uint8Array): Promise<void> {
    return this.#input.write(typeof data === "string" ? new TextEncoder().encode(data) : data).catch(() => {});
  }

  /** Runs a script that ends by calling `tw_mark CODE`, and returns the code, or nothing if the shell is lost. */
  async step(script: string, { started, stdout, stderr }: StepStreams): Promise<number | undefined> {
    this.write(`{ tw_mark 0\n${script}\n}\n`);
    const section = async (out: StepStreams["stdout"], error: StepStreams["stderr"]): Promise<number | undefined> =>
      (await Promise.all([this.#stdout.next(out), this.#stderr.next(error)]))[0];
    let code = await section(() => {}, this.#remarks.add);
    if (code !== undefined) {
      started?.();
      code = await section(stdout, stderr);
    }
    this.isLost = code === undefined;
    return code;
  }

  /**
   * Runs a program, or one of the functions in `functions.sh`, and returns its output. A failure is a refusal.
   * One that is given `input` also ends the shell by failing, which would otherwise take the rest for commands.
   */
  async call(
    argv: readonly string[],
    { input, output }: { input?: ReadableStream<Uint8Array>; output?: StepStreams["stdout"] } = {},
  ): Promise<string> {
    const [stdout, stderr] = [new Text(), new Text()];
    const send = async (): Promise<void> => {
      for await (const chunk of input ?? []) await this.write(chunk);
    };
    const ending = input ? "; tw_code=$?; tw_mark $tw_code; [ $tw_code = 0 ] || exit" : " </dev/null; tw_mark $?";
    const code = await this.step(`(set -e; ${quoted(...argv)})${ending}`, {
      started: () => void send().catch(() => this.close()),
      stdout: output ?? stdout.add,
      stderr: stderr.add,
    });
    if (code === 0) return stdout.value;
    const hint = `Run: teamwork devices check ${this.name}`;
    if (code === undefined) throw new Refusal("device-lost", `the connection to ${this.name} was lost`, hint);
    const cause = stderr.value.trim().slice(-ERROR_CHARS) || `exit code ${code}`;
    throw new Refusal("device-failed", `a command failed on ${this.name}: ${cause}`, hint);
  }

  /** Ends the shell's input, at which it ends all that it started, and then ends the way to it. */
  async close(): Promise<void> {
    this.#input.close().catch(() => {});
    await within(LEAVE_MS, this.#tree.status);
    await this.#tree.stop();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
