import type { HarnessChoice } from "../engine/harness-choice.ts";
import { slug } from "../engine/names.ts";
import type { Agent } from "../engine/roster.ts";
import { modelFor, providerFor, type Settings } from "../engine/settings.ts";
import type { State } from "../engine/state.ts";
import { harnessFacts } from "../harness/catalog.ts";
import { readSettings } from "../store/settings.ts";
import { freeSlots, liveSlots, nextLapse, type Slot } from "../store/slots.ts";
import type { Team } from "../store/team.ts";
import type { Cooldowns } from "./cooldowns.ts";
import { Placement } from "./placement.ts";
import { accountsFor, noteAccount } from "./rotation.ts";

type Named = Pick<Agent, "name" | "role">;

/** A job in flight. One that is `closing` needs its device no more. */
type Occupant = { phase: string; assignment: { choice: HarnessChoice } };

/** The model vendor whose slots a run counts against. */
function providerOf(settings: Settings, agent: Named, choice: HarnessChoice): string {
  const vendor = modelFor(settings, agent).provider ? undefined : harnessFacts(choice.harness).vendor;
  return vendor ? slug(vendor) : providerFor(settings, agent);
}

/** Hands out devices, accounts and provider slots for one round of scheduling, from a snapshot. */
export class Admission {
  /** The earliest time at which something that was refused may be admitted; `Infinity` if nothing was, or never. */
  retryAt = Infinity;
  readonly #team: Team;
  readonly #cooldowns: Cooldowns;
  readonly #settings: Settings;
  readonly #slots: Slot[];
  readonly #promised: string[];
  readonly #placement: Placement;

  /** `promised` has a provider for each job that is about to take a slot. */
  constructor(
    team: Team,
    cooldowns: Cooldowns,
    promised: readonly string[],
    state: State,
    jobs: readonly Occupant[],
  ) {
    this.#team = team;
    this.#cooldowns = cooldowns;
    this.#settings = readSettings(team);
    this.#slots = liveSlots(team);
    this.#promised = [...promised];
    const taken = jobs.filter(({ phase }) => phase !== "closing").map(({ assignment }) => assignment.choice.device);
    this.#placement = new Placement(state, team.host.env, taken);
  }

  /** The choice to launch with, if a device has room, one of its accounts is usable and its provider has a slot. */
  admit(agent: Named, usual: HarnessChoice): HarnessChoice | undefined {
    const now = this.#team.host.now().getTime();
    const isUp = (account: HarnessChoice): boolean => !this.#cooldowns.isCooling(account, now);
    // A full device needs no deadline: the job that frees it wakes the supervisor.
    const accounts = this.#placement.options(agent.name, usual, isUp).filter((placed) =>
      this.#placement.hasRoom(placed)
    )
      .flatMap((placed) => accountsFor(this.#team, placed, agent.name));
    const choice = accounts.find(isUp);
    if (!choice) return this.#refuse(Math.min(...accounts.map((account) => this.#cooldowns.until(account))));
    const provider = this.providerOf(agent, choice);
    const promised = this.#promised.filter((name) => name === provider).length;
    if (freeSlots(this.#settings, this.#slots, provider) <= promised) return this.#refuse(nextLapse(this.#slots));
    this.#promised.push(provider);
    this.#placement.take(choice);
    noteAccount(this.#team, choice, agent.name);
    return choice;
  }

  providerOf(agent: Named, choice: HarnessChoice): string {
    return providerOf(this.#settings, agent, choice);
  }

  #refuse(until: number): undefined {
    this.retryAt = Math.min(this.retryAt, until);
  }
}
