import { relative } from "pathe";
import { filesToCopy } from "../../checks/provisions.ts";
import { devicePoolOf, LOST_CONNECTION } from "../../engine/device-pool.ts";
import { slug } from "../../engine/names.ts";
import { policyOf } from "../../engine/policy.ts";
import { Refusal } from "../../engine/refusal.ts";
import { type Run, RUNS } from "../../engine/run.ts";
import { tunable } from "../../engine/settings.ts";
import type { Task } from "../../engine/task.ts";
import { gitAt } from "../../git/configured.ts";
import { Git } from "../../git/git.ts";
import { repositoryRoot } from "../../git/repository.ts";
import { commonFolder } from "../../git/worktree.ts";
import { harnessFacts } from "../../harness/catalog.ts";
import { connect, type Connection, requirePrograms } from "../../harness/devices/connection.ts";
import { spawnIn } from "../../harness/devices/process.ts";
import { type Device, requireDevice } from "../../harness/devices/registry.ts";
import { bridgeTools } from "../../harness/devices/tool-bridge.ts";
import type { Launch, Outcome } from "../../harness/driver.ts";
import { currentProcess, type ProcessTree, type SpawnOptions } from "../../platform/process.ts";
import { sha256 } from "../../platform/sha256.ts";
import type { Team } from "../../store/team.ts";
import { runVariables } from "../launch-options.ts";
import { Alarm } from "../alarm.ts";
import { couldNotStart, type WatchedSession } from "../watched-session.ts";
import { captureCheckout } from "./checkout-state.ts";
import { checkOutOn, cloneOn, sendObjects } from "./lend.ts";
import { type Loan, loansTo, saveLoan, sentRef } from "./loans.ts";
import { runFolder, takeBack, takeBackAbandoned, withDevice } from "./take-back.ts";

const USUAL_GRACE_SECONDS = 120;
const RECONNECT_PAUSE_MS = 2000;
/** An agent that loses its connection this often in a row is taken to be the cause. */
const MOST_LOSSES = 3;

/** A run that is to take place on `run.device`. */
export interface DeviceRunRequest {
  run: Run;
  task: Task | undefined;
  session: WatchedSession;
  signal: AbortSignal;
  /** How it would be launched on this machine. */
  local(): Launch;
  /** Runs the agent under watch. */
  converse(launch: () => Launch): Promise<Outcome>;
}

class DeviceRun implements AsyncDisposable {
  readonly #mark = crypto.randomUUID();
  #connection!: Connection;
  #loan: Loan | undefined;
  #processes = 0;
  #isBusy = false;
  #graceEnds: number | undefined;

  constructor(readonly team: Team, readonly device: Device, readonly request: DeviceRunRequest) {}

  async perform(): Promise<Outcome> {
    const { team: { host: { env } }, device, request: { run, task, session, signal } } = this;
    const graceMs = tunable(env, "DEVICE_GRACE_SECONDS", USUAL_GRACE_SECONDS) * 1000;
    if (run.profile) {
      const message = `the profile ${run.profile} is this machine's, and no key is sent to a device`;
      throw new Refusal("profile-on-device", message, `Leave out --profile, and log in on ${device.name}.`);
    }
    const local = this.request.local();
    const { executable, mcp: takesTools } = harnessFacts(run.harness);
    session.announce("starting", `waiting for a shell on ${device.name}`);
    const connection = this.#connection = await connect(device, env, signal);
    const hangUp = (): void => void connection.shell.close();
    if (signal.aborted) hangUp();
    signal.addEventListener("abort", hangUp);
    session.announce("starting", `sending the checkout to ${device.name}`);
    const loan = await requirePrograms(connection, executable ? ["git", executable] : ["git"])
      .then(() => this.#lend(local)).finally(() => signal.removeEventListener("abort", hangUp));

    const place = (name: string, text: string): Promise<string> => this.#place(name, text);
    const tools = await bridgeTools(connection, takesTools ? local.mcp : undefined, local, { mark: this.#mark, place });
    if (takesTools && !tools.server) session.note(`${device.name} cannot reach the tools; its final message counts.`);
    const below = relative(loan.checkout, Deno.realPathSync(run.cwd));
    session.announce("starting", "");
    const outcome = await this.request.converse(() => ({
      ...local,
      cwd: below ? `${loan.folder}/${below}` : loan.folder,
      env: runVariables(this.team, run, task),
      mcp: tools.server,
      // These are for this machine, and may name its paths and keys.
      extraArgs: undefined,
      writableDirs: undefined,
      spawn: (argv, options) => this.#spawn(argv, options),
      placeFile: place,
    })).finally(() => tools[Symbol.asyncDispose]());
    return this.#conclude(loan, connection.shell.isLost ? await this.#cutShort(outcome) : outcome, graceMs);
  }

  async #lend({ mode }: Launch): Promise<Loan> {
    const { team, team: { host }, request: { run, task, session } } = this;
    const [connection, mark] = [this.#connection, this.#mark];
    const checkout = await repositoryRoot(new Git(run.cwd, host.env));
    if (!checkout) {
      throw new Refusal("no-repository", `${run.cwd} is in no git repository`, "A device gets its files from git.");
    }
    const git = gitAt(checkout, host.env);
    const [policy, pool] = await team.read((state) => [policyOf(state), devicePoolOf(state)] as const);
    // The same checkout always gets the same folder, because a session resumes only where it began.
    const isTasks = task?.worktree === run.cwd;
    const tenant = isTasks ? "" : run.agent;
    const key = (await sha256(JSON.stringify([Deno.hostname(), team.paths.folder, checkout, tenant]))).slice(0, 12);
    const repository = `${connection.home}/.agents/repos/${slug(team.name)}`;
    const folder = `${connection.home}/.agents/worktrees/${slug(team.name)}/${key}`;
    const place = { project: team.project, team: team.name, run: run.id, folder };
    const [loan, state] = await withDevice(host.env, this.device.name, async () => {
      await takeBackAbandoned(connection, host, place);
      const address = pool.repo ?? await git.ask(["config", "remote.origin.url"]);
      const notCloned = address && await cloneOn(connection, repository, address);
      if (notCloned) session.note(`The code is sent from here, since it could not be cloned: ${notCloned}`);
      const state = await captureCheckout(git, sentRef(mark), await filesToCopy(team, policy));
      const objects = await commonFolder(git);
      const keepsEdits = mode !== "plan" && run.job !== "review" && run.job !== "plan";
      const loan = {
        ...place,
        mark,
        device: this.device.name,
        objects,
        checkout,
        isTasks,
        sent: state.files,
        keepsEdits,
        watcher: currentProcess(),
      };
      saveLoan(host.env, this.#loan = loan);
      await sendObjects(connection, git, repository, loan, state);
      return [loan, state] as const;
    });
    await checkOutOn(connection, loan, state, policy, (argv) => this.#spawn(argv, { cwd: folder, env: {} }));
    return loan;
  }

  async #place(name: string, text: string): Promise<string> {
    const path = `${runFolder(this.#connection, this.#mark)}/${name}`;
    await this.#connection.shell.call(["tw_place", path, text]);
    return path;
  }

  /** A second process, such as a harness's own report of its cost, gets a shell of its own. */
  async #spawn(argv: readonly string[], options: SpawnOptions): Promise<ProcessTree> {
    const number = ++this.#processes;
    const place = {
      ...options,
      mark: `${this.#mark}.${number}.`,
      spool: `${runFolder(this.#connection, this.#mark)}/${number}`,
    };
    const extra = this.#isBusy
      ? await connect(this.device, this.team.host.env, AbortSignal.timeout(20_000))
      : undefined;
    this.#isBusy = true;
    const tree = spawnIn((extra ?? this.#connection).shell, argv, place);
    tree.status.then(() => extra ? extra.shell.close() : void (this.#isBusy = false));
    return tree;
  }

  /** The outcome of an agent whose connection broke. `stopped` lets it resume at once and at no cost. */
  async #cutShort(outcome: Outcome): Promise<Outcome> {
    const { run, signal } = this.request;
    const runs = await this.team.read((state) =>
      state.list(RUNS, { agent: run.agent, order: "newest", limit: MOST_LOSSES })
    );
    const losses = 1 +
      runs.filter(({ status, error }) => status === "stopped" && error?.startsWith(LOST_CONNECTION)).length;
    const status = losses >= MOST_LOSSES && !signal.aborted ? "failed" : "stopped";
    return { ...outcome, status, error: `${LOST_CONNECTION} to ${this.device.name}` };
  }

  /** Brings the agent's edits back, reconnecting for as long as the grace period lasts. */
  async #conclude(loan: Loan, outcome: Outcome, graceMs: number): Promise<Outcome> {
    const { signal } = this.request;
    while (!this.#connection.shell.isLost || await this.#reconnect(graceMs)) {
      try {
        const rescue = await takeBack(this.#connection, this.team, loan, false);
        if (!rescue) return outcome;
        const error = rescue === "gone"
          ? `${loan.folder} on ${loan.device} is no longer its checkout, so nothing came back`
          : `its work is kept in ${rescue.ref}, because ${rescue.reason}`;
        return { ...outcome, status: "failed", error };
      } catch (error) {
        if (!this.#connection.shell.isLost) return { ...outcome, ...couldNotStart(error), usage: outcome.usage };
      }
    }
    const error = `${LOST_CONNECTION} to ${this.device.name}, which has not come back`;
    return { ...outcome, status: signal.aborted ? "stopped" : "unavailable", error };
  }

  async #reconnect(graceMs: number): Promise<boolean> {
    const { device, request: { session, signal } } = this;
    session.announce("stalled", `${LOST_CONNECTION} to ${device.name}; reconnecting`);
    session.note(`${LOST_CONNECTION} to ${device.name}`);
    await this.#connection.shell.close();
    this.#graceEnds ??= performance.now() + graceMs;
    const left = Math.ceil(this.#graceEnds - performance.now());
    if (left <= 0) return false;
    const givenUp = AbortSignal.any([signal, AbortSignal.timeout(left)]);
    using alarm = new Alarm(givenUp);
    while (!givenUp.aborted) {
      const connection = await connect(device, this.team.host.env, givenUp).catch(() => undefined);
      if (connection) return Boolean(this.#connection = connection);
      await alarm.wait(RECONNECT_PAUSE_MS);
    }
    return false;
  }

  /** A loan that is still on file is left for whoever next reaches the device. */
  async [Symbol.asyncDispose](): Promise<void> {
    await this.#connection?.shell.close();
    const { env } = this.team.host;
    const isOpen = loansTo(env, this.device.name).some(({ mark }) => mark === this.#mark);
    if (isOpen) saveLoan(env, { ...this.#loan!, watcher: null });
  }
}

/**
 * Runs an agent on a device, in a copy of its local checkout, and brings its edits back into that checkout. All that
 * follows (commit, checks, review, landing) is therefore the same as for a local run.
 */
export async function runOnDevice(team: Team, request: DeviceRunRequest): Promise<Outcome> {
  try {
    await using run = new DeviceRun(team, requireDevice(team.host.env, request.run.device!), request);
    return await run.perform();
  } catch (error) {
    return request.signal.aborted ? { status: "stopped", message: "", usage: {} } : couldNotStart(error);
  }
}
