import { basename, dirname } from "pathe";
import { refusalText } from "../engine/refusal.ts";
import { sleep } from "../platform/wait.ts";
import type { Team } from "../store/team.ts";
import { liveFolder } from "../supervisor/live-run.ts";
import { logPath } from "../supervisor/run-log.ts";
import { supervisorProcess } from "../supervisor/supervisor-file.ts";
import { Alarm } from "../supervisor/alarm.ts";
import { LIVE_PARTS, type PartName, PARTS, type Parts, type Query } from "./parts.ts";

/** News of one part of the page. */
export type Update = { part: PartName; data?: Parts[PartName]; error?: string };

/** A supervisor that is killed leaves no record to wake on. */
const LIVENESS_MS = 2000;
const LEAST_REST_MS = 60;

async function read(team: Team, part: PartName, query: Query): Promise<Update> {
  try {
    return { part, data: await PARTS[part](team, query) };
  } catch (error) {
    return { part, error: refusalText(error) };
  }
}

/** Yields each part that the query names as an `Update` in JSON: at once, and again whenever it has changed. */
export async function* updates(team: Team, asked: URLSearchParams, signal: AbortSignal): AsyncGenerator<string, void> {
  const parts = (Object.keys(PARTS) as PartName[]).filter((part) => asked.getAll("part").includes(part));
  const query = Object.fromEntries(asked);
  using alarm = new Alarm(signal);
  alarm.watch(team.paths.folder, basename(team.paths.ledger));
  alarm.watch(liveFolder(team));
  if (parts.includes("output")) alarm.watch(dirname(logPath(team, "any")));
  const sent = new Map<PartName, string>();
  let seenHead: string | undefined;
  while (!signal.aborted) {
    const started = performance.now();
    const isSupervised = supervisorProcess(team) !== undefined;
    // A ledger that cannot be read is for each part to report.
    const head = await team.read((state) => state.head.hash).catch(() => undefined);
    for (const part of parts) {
      if (head !== undefined && head === seenHead && !LIVE_PARTS.includes(part)) continue;
      const update = JSON.stringify(await read(team, part, query));
      if (update !== sent.get(part)) yield update;
      sent.set(part, update);
    }
    seenHead = head;
    // Reading takes the store's lock, so a busy team gets it back for a third of the time at least.
    await sleep(Math.max(LEAST_REST_MS, (performance.now() - started) / 2));
    await alarm.wait(isSupervised ? LIVENESS_MS : Infinity);
  }
}
