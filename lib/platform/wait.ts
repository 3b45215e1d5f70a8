/** Waits this long. Even 0 lets all that is already due go first. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Whether a promise settles within the time. */
export async function within(ms: number, promise: Promise<unknown>): Promise<boolean> {
  const late = Promise.withResolvers<boolean>();
  const timer = setTimeout(late.resolve, ms, false);
  return await Promise.race([promise.then(() => true, () => true), late.promise]).finally(() => clearTimeout(timer));
}

/** The value of a promise, unless the signal comes first. */
export async function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  const aborted = Promise.withResolvers<undefined>();
  const giveUp = (): void => aborted.resolve(undefined);
  if (signal.aborted) giveUp();
  signal.addEventListener("abort", giveUp);
  return await Promise.race([promise, aborted.promise]).finally(() => signal.removeEventListener("abort", giveUp));
}

/** Waits for the signal, which may have come already. */
export async function untilAborted(signal: AbortSignal): Promise<void> {
  await unlessAborted(new Promise(() => {}), signal);
}
