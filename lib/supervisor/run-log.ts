import type { HarnessEvent } from "../harness/driver.ts";
import { unlessMissing, writeAll } from "../platform/files.ts";
import type { Team } from "../store/team.ts";

/** One line of a run's log. The first is the brief that the agent was given. */
export type LogEntry = (HarnessEvent | { type: "brief" | "note"; text: string }) & { at: string };

const LOG_LIMIT_BYTES = 32 << 20;

/** The file that holds a run's output, as JSON lines. */
export function logPath(team: Team, run: string): string {
  return `${team.paths.runtime}/Logs/${run}.jsonl`;
}

/** Appends to a run's log, up to a fixed size. A full disk loses log lines, never the run. */
export class RunLog implements Disposable {
  readonly #file: Deno.FsFile;
  #bytes = 0;

  constructor(readonly team: Team, run: string) {
    Deno.mkdirSync(`${team.paths.runtime}/Logs`, { recursive: true });
    this.#file = Deno.openSync(logPath(team, run), { append: true, create: true, mode: 0o600 });
  }

  add(event: HarnessEvent | { type: "brief" | "note"; text: string }): void {
    if (this.#bytes > LOG_LIMIT_BYTES) return;
    this.#write(event);
    if (this.#bytes > LOG_LIMIT_BYTES) this.#write({ type: "note", text: "The log is full; the rest is not kept." });
  }

  #write(event: object): void {
    const bytes = new TextEncoder().encode(`${JSON.stringify({ at: this.team.host.now(), ...event })}\n`);
    this.#bytes += bytes.length;
    try {
      writeAll(this.#file, bytes);
    } catch {
      this.#bytes = Infinity;
    }
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}

/** The whole entries in the last `bytes` of a run's log. */
export function readLog(team: Team, run: string, bytes = 64 << 10): LogEntry[] {
  using file = unlessMissing(() => Deno.openSync(logPath(team, run)));
  if (!file) return [];
  const { size } = file.statSync();
  const start = Math.max(0, size - bytes);
  const buffer = new Uint8Array(size - file.seekSync(start, Deno.SeekMode.Start));
  const lines = new TextDecoder().decode(buffer.subarray(0, file.readSync(buffer) ?? 0)).split("\n");
  return lines.slice(start > 0 ? 1 : 0, -1).map((line) => JSON.parse(line));
}
