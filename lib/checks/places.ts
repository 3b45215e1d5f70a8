import { withLock } from "../platform/lock.ts";
import { lockFile, type Pool, tryHold } from "./pool-layout.ts";

// One wait for each taken place, shared by this process. Only a place that another process has blocks a thread.
const vacancies = new Map<string, Promise<void>>();

function vacancyOf(path: string): Promise<void> {
  if (!vacancies.has(path)) {
    vacancies.set(
      path,
      withLock(path, () => {}, Infinity).finally(() => vacancies.delete(path)),
    );
  }
  return vacancies.get(path)!;
}

function tryPlace(pool: Pool, name: string): Disposable | undefined {
  const path = lockFile(pool, name);
  const held = vacancies.has(path) ? undefined : tryHold(pool, name);
  if (!held) return undefined;
  const { promise, resolve } = Promise.withResolvers<void>();
  vacancies.set(path, promise);
  return {
    [Symbol.dispose](): void {
      held[Symbol.dispose]();
      vacancies.delete(path);
      resolve();
    },
  };
}

/** Waits for one of the project's places for checks. An abort throws the signal's reason. */
export async function takePlace(pool: Pool, places: number, signal?: AbortSignal): Promise<Disposable> {
  const names = Array.from({ length: places }, (_, index) => `place-${index + 1}`);
  const { promise: aborted, resolve: wake } = Promise.withResolvers<unknown>();
  signal?.addEventListener("abort", wake);
  try {
    for (;;) {
      signal?.throwIfAborted();
      for (const name of names) {
        const held = tryPlace(pool, name);
        if (held) return held;
      }
      await Promise.race([aborted, ...names.map((name) => vacancyOf(lockFile(pool, name)))]);
    }
  } finally {
    signal?.removeEventListener("abort", wake);
  }
}
