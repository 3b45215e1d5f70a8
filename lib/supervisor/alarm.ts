import { basename } from "pathe";

/** Lets a loop sleep until something happens. Rings that come while it is awake are not lost, and count as one. */
export class Alarm implements Disposable {
  #next = Promise.withResolvers<void>();
  readonly #watchers: Deno.FsWatcher[] = [];

  /** The signal, if one is given, rings it too. */
  constructor(private readonly signal?: AbortSignal) {
    signal?.addEventListener("abort", this.ring);
  }

  readonly ring = (): void => this.#next.resolve();

  /** Rings when a file directly in this folder is written, created or removed: any file, or only the named one. */
  watch(folder: string, file?: string): void {
    Deno.mkdirSync(folder, { recursive: true });
    const watcher = Deno.watchFs(folder, { recursive: false });
    this.#watchers.push(watcher);
    (async () => {
      for await (const { kind, paths, flag } of watcher) {
        const isWanted = file === undefined || paths.some((path) => basename(path) === file);
        if ((kind !== "access" && isWanted) || flag === "rescan") this.ring();
      }
    })().catch(() => this.ring());
  }

  /** Waits for a ring, or at most this long. */
  async wait(ms = Infinity): Promise<void> {
    // A timer stands still while the computer sleeps, so a long wait for a time of day is taken in steps.
    const timer = Number.isFinite(ms) ? setTimeout(() => this.ring(), Math.min(ms, 60_000)) : undefined;
    await this.#next.promise;
    clearTimeout(timer);
    this.#next = Promise.withResolvers();
  }

  [Symbol.dispose](): void {
    this.signal?.removeEventListener("abort", this.ring);
    for (const watcher of this.#watchers) watcher.close();
  }
}
