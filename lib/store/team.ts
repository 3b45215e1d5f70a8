import type { Identity } from "../engine/actor.ts";
import { Refusal } from "../engine/refusal.ts";
import type { Draft, State } from "../engine/state.ts";
import { exists, isDiskError } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { withLock } from "../platform/lock.ts";
import { type TeamPaths, teamPaths } from "./layout.ts";
import type { Notify } from "./store.ts";
import { readTransaction, type Write, writeTransaction } from "./transaction.ts";

/**
 * One team's store. It holds nothing open between calls.
 * Callbacks are synchronous and may run more than once, so they must do no I/O.
 */
export class Team {
  readonly paths: TeamPaths;
  #waiting: { writes: Write[]; outcomes: Promise<PromiseSettledResult<unknown>[]> } | undefined;

  constructor(
    readonly host: Host,
    readonly project: string,
    readonly name: string,
    readonly notify: Notify = () => {},
  ) {
    this.paths = teamPaths(project, name);
  }

  /** Who acts, given a command's `--by` and AGENT. `TEAMWORK_AGENT` outranks both. */
  identity(names: Pick<Identity, "by" | "agent"> = {}): Identity {
    const { TEAMWORK_AGENT: agent, TEAMWORK_TEAM: home } = this.host.env;
    return { launchedAs: agent || undefined, launchedIn: home || undefined, by: names.by, agent: names.agent };
  }

  /** Answers a question. It appends nothing. */
  read<T>(query: (state: State) => T): Promise<T> {
    return this.locked(() => readTransaction(this, false, query));
  }

  /** Like `read`, but verifies and replays the whole ledger first, for answers that must not trust the index. */
  replay<T>(query: (state: State) => T): Promise<T> {
    return this.locked(() => readTransaction(this, true, query));
  }

  /** Runs a rule and commits all that it records. If it throws, nothing changes. */
  async write<T>(who: Identity, rule: (draft: Draft) => T): Promise<T> {
    const { writes, outcomes } = this.#waiting ?? this.#startBatch();
    const place = writes.push({ who, rule }) - 1;
    const outcome = (await outcomes)[place];
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value as T;
  }

  /** Writes that wait for the lock together share one transaction, so a busy supervisor pays for few syncs. */
  #startBatch(): { writes: Write[]; outcomes: Promise<PromiseSettledResult<unknown>[]> } {
    const writes: Write[] = [];
    const close = (): void => void (this.#waiting?.writes === writes && (this.#waiting = undefined));
    const outcomes = this.locked(() => {
      close();
      return writeTransaction(this, writes);
    }).finally(close);
    return this.#waiting = { writes, outcomes };
  }

  /** Imports the team's folder if the Python tool wrote it. `read` and `write` do so by themselves. */
  async adopt(): Promise<void> {
    if (exists(this.paths.folder)) await this.locked(async () => (await import("./adopt.ts")).adoptWorkspace(this));
  }

  /** Holds the store's lock. It is not re-entrant, and never to be held across git, a check or a model. */
  async locked<T>(action: () => T | Promise<T>): Promise<T> {
    try {
      return await withLock(this.paths.lock, action, Number(this.host.env.TEAMWORK_LOCK_TIMEOUT) * 1000 || undefined);
    } catch (error) {
      if (!isDiskError(error)) throw error;
      if (!exists(this.paths.folder)) throw (await import("./kept-ledger.ts")).missingLedger(this.paths);
      const hint = `Nothing was recorded. Check that ${this.paths.folder} can be written and that its disk has room.`;
      throw new Refusal("disk", `the team's files cannot be used: ${error.message}`, hint);
    }
  }
}
