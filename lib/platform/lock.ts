import { EXIT, Refusal } from "../engine/refusal.ts";

const DEFAULT_TIMEOUT_MS = 30_000;

// Waiters in this process queue here, so that each lock costs at most one blocked thread.
const turns = new Map<string, Promise<unknown>>();

/** Lock files are never deleted: a second holder would get in at once. */
function openLockFile(path: string): Deno.FsFile {
  try {
    return Deno.openSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    return Deno.openSync(path, { write: true, create: true });
  }
}

/** A child between fork and exec shares the descriptor, and would keep the lock past a mere close. */
function release(file: Deno.FsFile): void {
  file.unlockSync();
  file.close();
}

/** Takes the OS lock on a file if it is free. It is held until it is disposed of, or this process dies. */
export function tryLock(path: string): Disposable | undefined {
  const file = openLockFile(path);
  if (file.tryLockSync(true)) return { [Symbol.dispose]: () => release(file) };
  file.close();
}

async function waitForLock(path: string, timeoutMs: number): Promise<Deno.FsFile> {
  const file = openLockFile(path);
  if (file.tryLockSync(true)) return file;
  const deadline = Promise.withResolvers<never>();
  const refusal = new Refusal(
    "lock-timeout",
    `another process has held ${path} for over ${timeoutMs / 1000} s`,
    "Try again once it has finished.",
    EXIT.lockTimeout,
  );
  const timer = Number.isFinite(timeoutMs) ? setTimeout(() => deadline.reject(refusal), timeoutMs) : undefined;
  try {
    await Promise.race([file.lock(true), deadline.promise]);
    return file;
  } catch (error) {
    file.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** Runs `action` while holding the OS lock on a file. It is not re-entrant. `Infinity` waits for ever. */
export function withLock<T>(path: string, action: () => T | Promise<T>, timeoutMs = DEFAULT_TIMEOUT_MS): Promise<T> {
  const result = (turns.get(path) ?? Promise.resolve()).then(async () => {
    const file = await waitForLock(path, timeoutMs);
    try {
      return await action();
    } finally {
      release(file);
    }
  });
  const turn: Promise<unknown> = result.catch(() => {}).then(() => turns.get(path) === turn && turns.delete(path));
  turns.set(path, turn);
  return result;
}
