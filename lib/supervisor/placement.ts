import { devicePoolOf } from "../engine/device-pool.ts";
import type { HarnessChoice } from "../engine/harness-choice.ts";
import { unanswered } from "../engine/message.ts";
import { RUNS } from "../engine/run.ts";
import type { State } from "../engine/state.ts";
import { TASKS } from "../engine/task.ts";
import { findDevice, USUAL_CAPACITY } from "../harness/devices/registry.ts";
import type { Env } from "../platform/host.ts";

/** Chooses the devices for one round of scheduling. */
export class Placement {
  readonly #state: State;
  readonly #env: Env;
  readonly #taken: (string | undefined)[];
  #pool: readonly string[] | undefined;

  /** `taken` has the device of each job that is about to run or running. */
  constructor(state: State, env: Env, taken: readonly (string | undefined)[]) {
    this.#state = state;
    this.#env = env;
    this.#taken = [...taken];
  }

  /**
   * Where an agent may run, best first: on its pin, else in the pool with the least-loaded device first, else here.
   * An agent that has a task to finish or a message to answer stays with its session, for as long as that device `isUp`.
   */
  options(agent: string, choice: HarnessChoice, isUp: (choice: HarnessChoice) => boolean): HarnessChoice[] {
    const pool = choice.device ? [] : this.#pool ??= devicePoolOf(this.#state).devices;
    if (pool.length === 0) return [choice];
    const usual = this.#deviceOfSession(agent);
    if (usual && pool.includes(usual) && isUp({ ...choice, device: usual })) return [{ ...choice, device: usual }];
    return pool.toSorted((a, b) => this.#load(a) - this.#load(b)).map((device) => ({ ...choice, device }));
  }

  hasRoom({ device }: HarnessChoice): boolean {
    return device === undefined || this.#load(device) < 1;
  }

  take({ device }: HarnessChoice): void {
    this.#taken.push(device);
  }

  /** The share of a device's capacity that is in use. */
  #load(device: string): number {
    const capacity = findDevice(this.#env, device)?.capacity ?? USUAL_CAPACITY;
    return this.#taken.filter((name) => name === device).length / capacity;
  }

  #deviceOfSession(agent: string): string | null | undefined {
    const [task] = this.#state.list(TASKS, { agent, status: "doing", order: "priority", limit: 1 });
    if (!task && !unanswered(this.#state, agent).some(({ wakes }) => wakes)) return undefined;
    return this.#state.list(RUNS, { agent, task: task?.ref, order: "newest", limit: 1 })[0]?.device;
  }
}
