import { clip } from "../../engine/text.ts";
import type { Team } from "../../store/team.ts";
import { type LogEntry, readLog } from "../../supervisor/run-log.ts";
import { flag, limit } from "../_core/fields.ts";
import { block, type Lines, omittedNote } from "../_core/lines.ts";

/** The options of every command that shows a run's log. */
export const LOG_FIELDS = { limit: limit(40), full: flag("Show the brief too, and clip nothing") };

/** The end of a run's output. */
export interface LogView {
  lines: string[];
  omitted: number;
}

function entryText(entry: LogEntry, full: boolean): string {
  if (entry.type === "tool" || entry.type === "denied") return `[${entry.type}] ${entry.name} ${entry.summary}`;
  if (entry.type === "retrying") return `[retrying] ${entry.reason}`;
  return "text" in entry && (full || entry.type !== "brief") ? entry.text : "";
}

/** The last `limit` lines of what a run said and did. */
export function logView(team: Team, run: string, { limit, full }: { limit: number; full: boolean }): LogView {
  const all = readLog(team, run, Infinity).flatMap((entry) => block(entryText(entry, full), ""));
  const lines = all.slice(-limit).map((line) => full ? line : clip(line, 300));
  return { lines, omitted: all.length - lines.length };
}

/** A log as it is printed. */
export function logLines({ lines, omitted }: LogView): Lines {
  return [omittedNote(omitted), ...lines.length > 0 ? lines.map((line) => `  ${line}`) : ["  (no output)"]];
}
