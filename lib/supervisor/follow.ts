import { basename } from "pathe";
import type { Event } from "../engine/state.ts";
import type { Team } from "../store/team.ts";
import { liveFolder } from "./live-run.ts";
import { Alarm } from "./alarm.ts";

/** What to follow. */
export interface FollowOptions {
  signal: AbortSignal;
  /** Start after this ledger record; by default, from now. */
  after?: number;
  /** Also yield, with no records, when a live run's state changes. */
  live?: boolean;
  /** Also yield after this long without a change. */
  tickMs?: number;
}

/** Yields at once, and then the new ledger records as they are written, by any process. The last batch follows the abort. */
export async function* followTeam(team: Team, { signal, after, live, tickMs }: FollowOptions): AsyncGenerator<Event[]> {
  using alarm = new Alarm(signal);
  alarm.watch(team.paths.folder, basename(team.paths.ledger));
  if (live) alarm.watch(liveFolder(team));
  while (true) {
    const isLast = signal.aborted;
    const [events, head] = await team.read((state) =>
      [state.events({ after: after ?? state.head.n }), state.head.n] as const
    );
    after = head;
    yield events;
    if (isLast) return;
    await alarm.wait(tickMs);
  }
}
