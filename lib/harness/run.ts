import { join } from "pathe";
import { messageOf } from "../engine/refusal.ts";
import type { ProcessTree } from "../platform/process.ts";
import { within } from "../platform/wait.ts";
import type { HarnessEvent, Launch, Outcome, Session, Usage } from "./driver.ts";
import { type Ending, failure, namesLostSession } from "./failure.ts";
import { linesOf, relay } from "./output.ts";
import { spawnAt } from "./spawn.ts";

const STDERR_BYTES = 2000;
/** How long a harness gets to save its session and leave by itself. */
const LEAVE_MS = 2000;

/** A driver's side of a run: the protocol, and nothing about processes. */
export interface Conversation {
  /** Settles when the agent has no more to do. Without an ending, the process quit early and stderr says why. */
  ending: Promise<Ending | undefined>;
  send?(id: string, text: string): void;
  /** Asks the agent to end its turn, so that a stopped run still reports what it spent. */
  interrupt?(): void;
}

/** One harness process, from its start until its last descendant is gone. */
export class Run {
  readonly stdout: ReadableStream<Uint8Array>;
  /** The end of stderr, once the process has ended. */
  readonly stderr: Promise<string>;
  /** The exit code, once the whole tree has ended. */
  readonly exited: Promise<number>;
  usage: Usage = {};
  #sessionId?: string;
  #answers: string[] = [];
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;

  private constructor(
    private readonly tree: ProcessTree,
    private readonly launch: Launch,
    readonly emit: (event: HarnessEvent) => void,
  ) {
    this.#input = tree.stdin.getWriter();
    this.exited = tree.status.then(({ code }) => tree.stop().then(() => code));
    this.stdout = this.#untilExit(tree.stdout);
    this.stderr = relay(this.#untilExit(tree.stderr), STDERR_BYTES, (text) => emit({ type: "log", text }));
  }

  /** Starts the process. `Launch.extraArgs` is the caller's to place. */
  static async start(argv: readonly string[], launch: Launch, emit: (event: HarnessEvent) => void): Promise<Run> {
    return new Run(await spawnAt(argv, launch), launch, emit);
  }

  /** A process that escaped the tree could hold a pipe open for ever, so after the exit a silent pipe is closed. */
  #untilExit(pipe: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
    const reader = pipe.getReader();
    const drained = reader.closed.catch(() => {});
    this.exited.then(async () => await within(LEAVE_MS, drained) || reader.cancel()).catch(() => {});
    return new ReadableStream({
      async pull(controller) {
        const { value } = await reader.read().catch(() => ({ value: undefined }));
        if (value) controller.enqueue(value);
        else controller.close();
      },
      cancel: () => reader.cancel(),
    });
  }

  /** The JSON objects that the process prints, one to a line. Other lines become `log` events. */
  async *messages<Message>(): AsyncGenerator<Message> {
    for await (const line of linesOf(this.stdout)) {
      let message: Message | undefined;
      try {
        if (line.startsWith("{")) message = JSON.parse(line);
      } catch {
        // Logged below.
      }
      if (message) yield message;
      else this.emit({ type: "log", text: line.slice(0, STDERR_BYTES) });
    }
  }

  /** Writes to stdin. A process that has stopped reading is noticed by its exit, not here. */
  write(text: string): void {
    if (text) this.#input.write(new TextEncoder().encode(text)).catch(() => {});
  }

  writeJson(message: unknown): void {
    this.write(`${JSON.stringify(message)}\n`);
  }

  closeInput(): void {
    this.#input.close().catch(() => {});
  }

  setSession(id: string): void {
    if (id !== this.#sessionId) this.emit({ type: "session", id: this.#sessionId = id });
  }

  /** Records this run's totals so far. */
  setUsage(usage: Usage): void {
    this.emit({ type: "usage", usage: this.usage = usage });
  }

  /** Records how a turn closed. All are kept, so that the reply to a late message cannot displace the result. */
  answer(text: string): void {
    if (text.trim()) this.#answers.push(text.trimEnd());
  }

  /** Ties a conversation to the life of the process. */
  session({ ending, send, interrupt }: Conversation): Session {
    let stopped = false;
    let over = false;
    const finish = async (): Promise<Outcome> => {
      const spoken = await ending.catch((error) => failure(messageOf(error)));
      over = true;
      this.closeInput();
      const left = await within(LEAVE_MS, this.tree.status);
      await this.tree.stop();
      const [code, stderr] = await Promise.all([this.exited, this.stderr]);
      const crashed = !spoken || (spoken.status === "completed" && left && code !== 0);
      const end = crashed ? failure(stderr.trim() || `The process ended early, with exit code ${code}.`) : spoken;
      const lost = this.launch.resume && !this.#sessionId && namesLostSession(end.error ?? "");
      return this.#outcome(stopped ? { status: "stopped" } : lost ? { ...end, status: "session-lost" } : end);
    };
    const outcome = finish().catch((error) => this.#outcome({ status: "failed", error: messageOf(error) }));
    return {
      process: this.tree.id,
      outcome,
      send: (id, text) => void (over || stopped || send?.(id, text)),
      stop: async () => {
        if (!over && !stopped) {
          stopped = true;
          interrupt?.();
          if (interrupt) await within(LEAVE_MS / 2, ending);
          await this.tree.stop();
        }
        await outcome;
      },
    };
  }

  #outcome(ending: Ending): Outcome {
    return { ...ending, message: this.#answers.join("\n\n"), sessionId: this.#sessionId, usage: this.usage };
  }
}

/** Keeps a harness from taking a prompt such as `/clear` or `/src/a.ts is wrong` for one of its own commands. */
export function asPlainText(text: string): string {
  return /^\s*[/$!]/.test(text) ? `Message: ${text}` : text;
}

/** Starts a session that needs a file, which lasts as long as the session does. */
export async function withFile(
  launch: Launch,
  name: string,
  text: string,
  start: (path: string) => Promise<Session>,
): Promise<Session> {
  if (launch.placeFile) return start(await launch.placeFile(name, text));
  const folder = await Deno.makeTempDir({ prefix: "teamwork-" });
  const remove = (): Promise<void> => Deno.remove(folder, { recursive: true }).catch(() => {});
  try {
    await Deno.writeTextFile(join(folder, name), text);
    const session = await start(join(folder, name));
    const outcome = session.outcome.finally(remove);
    return { ...session, outcome, stop: () => session.stop().finally(() => outcome) };
  } catch (error) {
    await remove();
    throw error;
  }
}
