import { RUNS } from "../../engine/run.ts";
import { unlessMissing } from "../../platform/files.ts";
import type { Team } from "../../store/team.ts";
import { type LogEntry, logPath, readLog } from "../../supervisor/run-log.ts";
import { ROOM, shorten, shortenAll } from "./shorten.ts";
import { latestRuns, type RunSummary } from "./timeline.ts";

const RUNS_SHOWN = 12;
const ENTRIES_SHOWN = 300;
const LOG_BYTES = 256 << 10;

/** What one run was told, and the end of what it has said and done. */
export interface Output {
  /** The latest runs of the task or the agent, to choose from. */
  runs: RunSummary[];
  run: (RunSummary & { error: string | null }) | null;
  brief: string | null;
  entries: LogEntry[];
  /** The log's file, where it holds more than `entries`. */
  restIn: string | null;
}

function briefOf(path: string): string | null {
  using file = unlessMissing(() => Deno.openSync(path));
  const buffer = new Uint8Array(LOG_BYTES);
  const [first, next] = new TextDecoder().decode(buffer.subarray(0, file?.readSync(buffer) ?? 0)).split("\n", 2);
  const entry: LogEntry | undefined = next === undefined ? undefined : JSON.parse(first);
  return entry?.type === "brief" ? shorten(entry.text, LOG_BYTES) : null;
}

/** The output of the chosen run, by default the latest of the task or the agent. */
export async function output(team: Team, query: { task?: string; agent?: string; run?: string }): Promise<Output> {
  const { runs, run } = await team.read((state) => {
    const runs = latestRuns(state, { task: query.task, agent: query.agent, limit: RUNS_SHOWN });
    return { runs, run: state.get(RUNS, query.run ?? runs.at(-1)?.id ?? "") };
  });
  if (!run) return { runs, run: null, brief: null, entries: [], restIn: null };
  const path = logPath(team, run.id);
  const log = readLog(team, run.id, LOG_BYTES);
  const said = log.filter(({ type }) => !["brief", "usage", "session"].includes(type));
  const isWhole = said.length <= ENTRIES_SHOWN && (unlessMissing(() => Deno.statSync(path).size) ?? 0) <= LOG_BYTES;
  return {
    ...shortenAll({ runs, run, entries: said.slice(-ENTRIES_SHOWN) }, ROOM.text),
    brief: briefOf(path),
    restIn: isWhole ? null : path,
  };
}
