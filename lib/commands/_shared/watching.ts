import { sleep } from "../../platform/wait.ts";
import type { Team } from "../../store/team.ts";
import { followTeam } from "../../supervisor/follow.ts";
import { teamStatus } from "../../supervisor/status.ts";
import type { Io } from "../_core/command.ts";
import { eventLine } from "./event-line.ts";
import { statusLines } from "./status-view.ts";

const FRAME_GAP_MS = 100;

/** Shows the team until the signal: as a live view on a terminal, and as one line per event elsewhere. */
export async function showTeam(team: Team, io: Io, signal: AbortSignal, after?: number): Promise<void> {
  const { live } = io;
  for await (const events of followTeam(team, { signal, after, live: !!live, tickMs: live && 1000 })) {
    if (!live) events.flatMap((event) => eventLine(event) ?? []).forEach((line) => io.progress(line));
    else if (!signal.aborted) live(statusLines(await teamStatus(team)));
    if (!signal.aborted) await sleep(FRAME_GAP_MS);
  }
  live?.([]);
}

/** Shows the team while `work` runs. A display that fails does not end the work. */
export async function watching<T>(team: Team, io: Io, work: () => Promise<T>): Promise<T> {
  const done = new AbortController();
  const shown = showTeam(team, io, done.signal, await team.read((state) => state.head.n)).catch(() => {});
  try {
    return await work();
  } finally {
    done.abort();
    await shown;
  }
}
