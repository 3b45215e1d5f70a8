import type { Team } from "../../store/team.ts";
import { askedAt } from "../background.ts";
import { followTeam } from "../follow.ts";
import { HALT } from "../presence.ts";

/** A signal that aborts once the team is shut down. Disposing of it ends the watch. */
export interface HaltWatch extends AsyncDisposable {
  signal: AbortSignal;
}

/** Watches for `shutdown`. The supervisor hears it by itself, but a goal also plans and verifies without one. */
export async function watchForHalt(team: Team): Promise<HaltWatch> {
  const after = askedAt(team) ?? await team.read((state) => state.head.n);
  const [halted, done] = [new AbortController(), new AbortController()];
  const follow = async (): Promise<void> => {
    for await (const events of followTeam(team, { signal: done.signal, after })) {
      if (events.some(({ action }) => action === HALT)) return halted.abort();
    }
  };
  // A ledger that cannot be read fails the goal's own next step, which reports it.
  const following = follow().catch(() => {});
  return { signal: halted.signal, [Symbol.asyncDispose]: () => (done.abort(), following) };
}
