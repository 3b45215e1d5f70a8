/** One line of a file. `end` is the offset just past it and its line feed, if it has one. */
export interface Line {
  text: string;
  end: number;
  terminated: boolean;
}

const CHUNK_BYTES = 1 << 18;

/** Streams the lines between two offsets, in memory bounded by the longest line. */
export function* readLines(path: string, from = 0, to = Infinity): Generator<Line> {
  if (from >= to) return;
  using file = Deno.openSync(path);
  file.seekSync(from, Deno.SeekMode.Start);
  const decoder = new TextDecoder();
  let buffer = new Uint8Array(CHUNK_BYTES);
  let offset = from;
  let filled = 0;
  while (true) {
    if (filled === buffer.length) buffer = new Uint8Array(buffer.buffer.transfer(filled * 2));
    const count = file.readSync(buffer.subarray(filled, Math.min(buffer.length, to - offset)));
    if (!count) break;
    const bytes = buffer.subarray(0, filled += count);
    let start = 0;
    for (let end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1) {
      yield { text: decoder.decode(bytes.subarray(start, end)), end: offset + end + 1, terminated: true };
    }
    buffer.copyWithin(0, start, filled);
    offset += start;
    filled -= start;
  }
  if (filled > 0) yield { text: decoder.decode(buffer.subarray(0, filled)), end: offset + filled, terminated: false };
}
