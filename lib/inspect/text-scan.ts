import { findHits, type Hit, lineCounter, type Rule } from "./privacy-rules.ts";

const SNIFFED_BYTES = 8192;
const WINDOW = 1 << 20;
// Longer than any match, so that one which straddles two windows is seen whole in one of them.
const MARGIN = 4096;

/** The decoder for a file that starts with these bytes, or `undefined` if it is not text. */
export function decoderFor(start: Uint8Array): TextDecoder | undefined {
  if (start[0] === 0xff && start[1] === 0xfe) return new TextDecoder("utf-16le");
  if (start[0] === 0xfe && start[1] === 0xff) return new TextDecoder("utf-16be");
  const sample = start.subarray(0, SNIFFED_BYTES);
  const zeros = [0, 0];
  for (let at = sample.indexOf(0); at !== -1; at = sample.indexOf(0, at + 1)) zeros[at % 2]++;
  const [even, odd] = zeros.map((count) => count / sample.length);
  if (odd > 0.4 && even < 0.01) return new TextDecoder("utf-16le");
  if (even > 0.4 && odd < 0.01) return new TextDecoder("utf-16be");
  return even + odd > 0.01 ? undefined : new TextDecoder();
}

/** Applies rules to one file that arrives in pieces, holding about a megabyte of it at a time. */
export class TextScan {
  #decoder: TextDecoder | undefined;
  #head: Uint8Array[] | undefined = [];
  #headBytes = 0;
  #text = "";
  /** The start of `#text` that is only context: its hits have been reported. */
  #reported = 0;
  #firstLine = 1;

  constructor(
    readonly rules: readonly Rule[],
    readonly path: string,
    readonly report: (hit: Hit, line: number) => void,
  ) {}

  /** Takes the next bytes, which the caller must not reuse. */
  write(bytes: Uint8Array): void {
    if (!this.#head) return this.#decode(bytes);
    this.#head.push(bytes);
    this.#headBytes += bytes.length;
    if (this.#headBytes >= SNIFFED_BYTES) this.#start();
  }

  /** Scans what is left. */
  end(): void {
    if (this.#head) this.#start();
    this.#scan(this.#text.length);
  }

  #start(): void {
    const head = new Uint8Array(this.#headBytes);
    this.#head!.reduce((offset, piece) => (head.set(piece, offset), offset + piece.length), 0);
    this.#head = undefined;
    this.#decoder = decoderFor(head);
    this.#decode(head);
  }

  #decode(bytes: Uint8Array): void {
    this.#text += this.#decoder?.decode(bytes, { stream: true }) ?? "";
    if (this.#text.length < WINDOW) return;
    const until = this.#text.length - MARGIN;
    this.#scan(until);
    this.#firstLine = lineCounter(this.#text, this.#firstLine)(until - MARGIN);
    this.#text = this.#text.slice(until - MARGIN);
    this.#reported = MARGIN;
  }

  #scan(until: number): void {
    const lineAt = lineCounter(this.#text, this.#firstLine);
    for (const hit of findHits(this.rules, this.path, this.#text)) {
      if (hit.index >= this.#reported && hit.index < until) this.report(hit, lineAt(hit.index));
    }
  }
}
