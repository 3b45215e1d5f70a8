/** Whether a promise settles within the time. */
export async function within(ms: number, promise: Promise<unknown>): Promise<boolean> {
  const late = Promise.withResolvers<boolean>();
  const timer = setTimeout(late.resolve, ms, false);
  return await Promise.race([promise.then(() => true, () => true), late.promise]).finally(() => clearTimeout(timer));
}
