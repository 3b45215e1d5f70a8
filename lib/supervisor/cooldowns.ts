import { LOST_CONNECTION } from "../engine/device-pool.ts";
import type { HarnessChoice } from "../engine/harness-choice.ts";
import type { Run } from "../engine/run.ts";

/** How often in a row a harness that used to work may be out of reach before a person is needed: about three hours. */
const MOST_OUTAGES = 12;

function accountOf({ harness, profile, device, command, version }: HarnessChoice): string {
  return JSON.stringify([harness, profile, device, command, version]);
}

/** Which accounts may not be used just now. A limit or a lost login holds for every agent on the same one. */
export class Cooldowns {
  readonly #until = new Map<string, number>();
  readonly #outages = new Map<string, number>();

  /** Learns from a run that has ended. */
  note(usual: HarnessChoice, run: Run): void {
    const choice = { ...usual, device: run.device ?? undefined };
    const account = accountOf(choice);
    if (run.status === "completed" || run.error?.startsWith(LOST_CONNECTION)) this.#outages.set(account, 0);
    if (run.retryAt === null) return;
    const isNews = !this.isCooling(choice, Date.parse(run.ended!));
    // One that never worked is not logged in, and waiting will not change that.
    const outages = (this.#outages.get(account) ?? MOST_OUTAGES) + (isNews ? 1 : 0);
    if (run.status === "waiting") this.#outages.set(account, outages);
    const needsPerson = run.status === "waiting" && outages >= MOST_OUTAGES;
    this.#until.set(account, needsPerson ? Infinity : Date.parse(run.retryAt));
  }

  /** When the account may be used again; `Infinity` if not before a person acts. */
  until(choice: HarnessChoice): number {
    return this.#until.get(accountOf(choice)) ?? 0;
  }

  isCooling(choice: HarnessChoice, now: number): boolean {
    return this.until(choice) > now;
  }
}
