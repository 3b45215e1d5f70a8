/**
 * Teamwork runs a team of coding agents on a git repository, and decides for itself what is done.
 *
 * Run as a program, this module is the `teamwork` command. Imported, it offers every command with typed input and
 * data, and never prints or exits. Record commands need permission to read and write the project; the rest need all.
 *
 * ```ts
 * import { Teamwork } from "@nidvue/teamwork";
 *
 * const team = new Teamwork({ project: await Deno.makeTempDir() });
 * await team.call("init", { noGit: true });
 * await team.call("task add", { agent: "developer", title: "Parse the config" });
 * const { tasks } = await team.call("task next", { agent: "developer" });
 * if (tasks[0].ref !== "developer:T-0001") throw new Error("the task was not claimed");
 * await Deno.remove(team.project, { recursive: true });
 * ```
 *
 * @module
 */
import type { Context } from "./lib/commands/_core/command.ts";
import type { Commands } from "./lib/commands/_types.ts";
import type { Event } from "./lib/engine/state.ts";
import type { HarnessFacts } from "./lib/harness/catalog.ts";
import type { Driver } from "./lib/harness/driver.ts";
import type { Env } from "./lib/platform/host.ts";

export { Refusal } from "./lib/engine/refusal.ts";
export type { Task } from "./lib/commands/_types.ts";
export type { HarnessEvent, Launch, Outcome, Session } from "./lib/harness/driver.ts";
export type { Commands, Driver, Event, HarnessFacts };

/** Where a {@linkcode Teamwork} acts. */
export interface Options {
  /** The project's folder, or any folder inside it. */
  project: string;
  /** By default, the project's current team. */
  team?: string;
  /** The whole environment of git, checks and agents. Nothing is inherited: pass `Deno.env.toObject()` for that. */
  env?: Env;
}

/** How one call goes. */
export interface CallOptions {
  /** Interrupts a long command as Ctrl-C would. */
  signal?: AbortSignal;
  /** What a command reads for the file name `-`. */
  stdin?: string;
  /** Told of each step of a long command. */
  onProgress?(line: string): void;
}

/** One team of one project. It holds nothing open, and any number of processes may use the team at once. */
export class Teamwork {
  /** The folder that was given. */
  readonly project: string;
  readonly #options: Options;

  /** Touches nothing yet, so the team need not exist until `init` has been called. */
  constructor(options: Options) {
    this.project = options.project;
    this.#options = options;
  }

  /**
   * Runs a command, and returns what `--json` would print. Option names are in camelCase.
   * Where the command line would print an error, it throws a {@linkcode Refusal}.
   *
   * ```ts
   * import { Refusal, Teamwork } from "@nidvue/teamwork";
   *
   * const team = new Teamwork({ project: await Deno.makeTempDir() });
   * const error = await team.call("board", {}).catch((error) => error);
   * if (!(error instanceof Refusal) || error.code !== "no-team") throw error;
   * await Deno.remove(team.project);
   * ```
   */
  async call<P extends keyof Commands>(
    path: P,
    input: Commands[P]["input"],
    options: CallOptions = {},
  ): Promise<Commands[P]["result"]> {
    const { callCommand } = await import("./lib/commands/_core/call.ts");
    return await callCommand(path, input, await this.#context(options)) as Commands[P]["result"];
  }

  /** Runs the supervisor in this process until the team settles, as `start --watch` does. */
  async supervise(
    limits: Omit<Commands["start"]["input"], "watch"> = {},
    options: CallOptions = {},
  ): Promise<NonNullable<Commands["start"]["result"]["settled"]>> {
    return (await this.call("start", { ...limits, watch: true }, options)).settled!;
  }

  /**
   * Follows the ledger as any process writes it: from now, or from the record after number `after`.
   *
   * ```ts
   * import { Teamwork } from "@nidvue/teamwork";
   *
   * const team = new Teamwork({ project: await Deno.makeTempDir() });
   * await team.call("init", { noGit: true });
   * const adding = team.call("task add", { agent: "developer", title: "Parse the config" });
   * for await (const event of team.events({ after: 0 })) {
   *   if (event.action === "task.add") break;
   * }
   * await adding;
   * await Deno.remove(team.project, { recursive: true });
   * ```
   */
  async *events({ after, signal }: { after?: number; signal?: AbortSignal } = {}): AsyncGenerator<Event> {
    const { followTeam } = await import("./lib/supervisor/follow.ts");
    const { team, io } = await this.#context({ signal });
    for await (const events of followTeam(await team(), { after, signal: io.interrupted() })) yield* events;
  }

  async #context({ signal = new AbortController().signal, stdin = "", onProgress }: CallOptions): Promise<Context> {
    const { createContext } = await import("./lib/commands/_core/command.ts");
    const { project, team, env = {} } = this.#options;
    return createContext({ cwd: project, env, now: () => new Date() }, { project: ".", team }, {
      progress: (line) => onProgress?.(line.replace(/[\ufdd0-\ufdef]/g, "")),
      stdin: () => new Blob([stdin]).stream(),
      interrupted: () => signal,
    });
  }
}

/**
 * Adds a harness for the life of this process, so it serves a team only under {@linkcode Teamwork.supervise}.
 * A fact that is left out is taken as "cannot".
 *
 * ```ts
 * import { addHarness, Teamwork } from "@nidvue/teamwork";
 *
 * await addHarness("oracle", () =>
 *   Promise.resolve({
 *     process: { pid: 0, started: "" },
 *     outcome: Promise.resolve({ status: "completed", message: "42", usage: {} }),
 *     send: () => {},
 *     stop: () => Promise.resolve(),
 *   }));
 * const team = new Teamwork({ project: await Deno.makeTempDir() });
 * await team.call("init", { noGit: true });
 * await team.call("harness set", { who: "all", harness: "oracle", mode: "edit" });
 * await team.call("task add", { agent: "developer", title: "Answer", noReview: true });
 * await team.supervise();
 * const { task } = await team.call("task show", { handle: "Answer" });
 * if (task.status !== "done" || task.result !== "42") throw new Error("the task was not worked on");
 * await Deno.remove(team.project, { recursive: true });
 * ```
 */
export async function addHarness(
  name: string,
  driver: Driver,
  facts?: Partial<Omit<HarnessFacts, "name">>,
): Promise<void> {
  (await import("./lib/harness/catalog.ts")).registerHarness(name, driver, facts);
}

if (import.meta.main) await import("./main.ts");
