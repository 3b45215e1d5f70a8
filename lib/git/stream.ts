import { EXIT, Refusal } from "../engine/refusal.ts";
import type { Git } from "./git.ts";
import type { ProcessTree } from "../platform/process.ts";

async function* output(process: ProcessTree, command: string): AsyncGenerator<Uint8Array> {
  const complaint = new Response(process.stderr).text();
  try {
    yield* process.stdout;
    if ((await process.status).success) return;
    const message = `git ${command} failed: ${(await complaint).trim()}`;
    throw new Refusal("git-failed", message, "Check the repository with: git fsck", EXIT.usage);
  } finally {
    await process.stop();
    await complaint;
  }
}

/** The NUL-separated fields that a git command prints, as they arrive. */
export async function* gitFields(git: Git, args: readonly string[]): AsyncGenerator<string> {
  const process = git.spawn(args);
  await process.stdin.close().catch(() => {});
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let rest = "";
  for await (const bytes of output(process, args[0])) {
    const fields = decoder.decode(bytes, { stream: true }).split("\0");
    fields[0] = rest + fields[0];
    rest = fields.pop()!;
    yield* fields;
  }
  if (rest !== "") yield rest;
}

/** A git object that is wanted, and what takes its bytes. */
export interface ObjectReader {
  id: string;
  write(bytes: Uint8Array): void;
  end(): void;
}

const LINE_FEED = 10;

/** Streams objects through one `git cat-file`. The pipe's own limit bounds how many are asked for ahead. */
export async function readObjects(git: Git, readers: AsyncIterable<ObjectReader>): Promise<void> {
  const process = git.spawn(["--no-replace-objects", "cat-file", "--batch", "--buffer"]);
  const asked = new Set<ObjectReader>();
  async function* requests(): AsyncGenerator<Uint8Array> {
    let batch = "";
    for await (const reader of readers) {
      asked.add(reader);
      batch += `${reader.id}\n`;
      if (batch.length < 4096) continue;
      yield new TextEncoder().encode(batch);
      batch = "";
    }
    if (batch !== "") yield new TextEncoder().encode(batch);
  }

  async function receive(): Promise<void> {
    const queue = asked.values();
    let header = "";
    let reader: ObjectReader | undefined;
    // The bytes still to come of the current object, with the line feed that ends it.
    let left = 0;
    for await (let bytes of output(process, "cat-file")) {
      while (bytes.length > 0) {
        if (reader) {
          reader.write(bytes.subarray(0, left - 1));
          const taken = Math.min(left, bytes.length);
          bytes = bytes.subarray(taken);
          left -= taken;
          if (left > 0) continue;
          reader.end();
          asked.delete(reader);
          reader = undefined;
          continue;
        }
        const end = bytes.indexOf(LINE_FEED);
        header += String.fromCharCode(...bytes.subarray(0, end === -1 ? undefined : end));
        if (end === -1) break;
        left = Number(header.split(" ")[2]) + 1;
        if (!left) throw new Refusal("git-failed", `git object ${header}`, "Check with: git fsck", EXIT.usage);
        [reader, header, bytes] = [queue.next().value, "", bytes.subarray(end + 1)];
      }
    }
  }

  const results = await Promise.allSettled([receive(), ReadableStream.from(requests()).pipeTo(process.stdin)]);
  for (const result of results) if (result.status === "rejected") throw result.reason;
}
