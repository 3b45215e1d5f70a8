import type { HarnessEvent } from "./driver.ts";

const MAX_LINE_LENGTH = 32 * 1024 * 1024;
const RELAY_BYTES_PER_SECOND = 256 * 1024;

/** Splits a stream into lines. A line too long to hold is dropped. */
export async function* linesOf(stream: ReadableStream<Uint8Array>, limit = MAX_LINE_LENGTH): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let line: string | undefined = "";
  for await (const chunk of stream) {
    for (const [index, piece] of decoder.decode(chunk, { stream: true }).split("\n").entries()) {
      if (index > 0) {
        if (line) yield line;
        line = "";
      }
      if (line !== undefined) line = line.length + piece.length > limit ? undefined : line + piece;
    }
  }
  if (line) yield line;
}

/**
 * Reads a stream to its end and returns its last `keep` bytes. On the way it shows what arrives, at a bounded rate,
 * so that a flood costs neither memory nor a log file of the same size.
 */
export async function relay(
  stream: ReadableStream<Uint8Array>,
  keep: number,
  show: (text: string) => void,
): Promise<string> {
  const decoder = new TextDecoder();
  const tail: Uint8Array[] = [];
  let [held, shown, skipped, windowStart] = [0, 0, 0, performance.now()];
  const admitSkipped = (): void => {
    if (skipped > 0) show(`[${skipped} bytes of output left out]`);
    [shown, skipped, windowStart] = [0, 0, performance.now()];
  };
  for await (const chunk of stream) {
    tail.push(chunk);
    held += chunk.length;
    while (held - tail[0].length >= keep) held -= tail.shift()!.length;
    if (performance.now() - windowStart >= 1000) admitSkipped();
    if (shown >= RELAY_BYTES_PER_SECOND) skipped += chunk.length;
    else {
      shown += chunk.length;
      show(decoder.decode(chunk, { stream: true }).replace(/\r?\n$/, ""));
    }
  }
  admitSkipped();
  const bytes = new Uint8Array(held);
  tail.reduce((offset, chunk) => (bytes.set(chunk, offset), offset + chunk.length), 0);
  let start = Math.max(0, held - keep);
  while ((bytes[start] & 0xc0) === 0x80) start++; // Never begin in the middle of a character.
  return new TextDecoder().decode(bytes.subarray(start));
}

/** A tool call as an event, with its input cut down to one short line. */
export function toolEvent(type: "tool" | "denied", name: string, input: unknown): HarnessEvent {
  const fields = (input ?? {}) as Record<string, unknown>;
  const gist = typeof input === "string" ? input : fields.command ?? fields.file_path ?? fields.path ?? fields.pattern;
  const text = typeof gist === "string" ? gist : JSON.stringify(fields);
  const line = text.slice(0, 1000).replace(/\s+/g, " ").trim();
  return { type, name, summary: line.length > 200 ? `${line.slice(0, 199)}…` : line };
}
