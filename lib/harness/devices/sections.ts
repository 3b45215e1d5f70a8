/** Starts a marker. Text has no use for it, so ordinary output is never held back. */
const RECORD_SEPARATOR = 0x1e;
const LINE_FEED = 0x0a;

/** Cuts a stream into the sections between marker lines, each of which is `\x1e`, a secret word and a number. */
export class Sections {
  /** Settles once the stream has been read to its end. */
  readonly ended: Promise<void>;
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #marker: Uint8Array;
  #held: Uint8Array = new Uint8Array();

  constructor(stream: ReadableStream<Uint8Array>, word: string) {
    this.#reader = stream.getReader();
    this.ended = this.#reader.closed.catch(() => {});
    this.#marker = Uint8Array.of(RECORD_SEPARATOR, ...new TextEncoder().encode(word));
  }

  /** Hands over the next section as it arrives. Returns its marker's number, or nothing if the stream ends first. */
  async next(take: (bytes: Uint8Array) => unknown): Promise<number | undefined> {
    while (true) {
      const start = this.#markerStart();
      if (start > 0) await take(this.#held.subarray(0, start));
      const rest = this.#held.subarray(start);
      const end = rest.indexOf(LINE_FEED);
      this.#held = rest.subarray(end + 1);
      if (end >= 0) return Number(new TextDecoder().decode(rest.subarray(this.#marker.length, end)));
      const { value } = await this.#reader.read().catch(() => ({ value: undefined }));
      if (!value) return undefined;
      this.#held = rest.length === 0 ? value : Uint8Array.from([...rest, ...value]);
    }
  }

  /** Ends the stream from this side. */
  cancel(): void {
    this.#reader.cancel().catch(() => {});
  }

  /** Where a marker, or what may become one, starts. With none, the end of what is held. */
  #markerStart(): number {
    const held = this.#held;
    for (let at = held.indexOf(RECORD_SEPARATOR); at >= 0; at = held.indexOf(RECORD_SEPARATOR, at + 1)) {
      if (this.#marker.every((byte, offset) => (held[at + offset] ?? byte) === byte)) return at;
    }
    return held.length;
  }
}
