import { cut } from "./text.ts";

/** The first `limit` items, where 0 means all, and how many are left out. */
export function bounded<T>(items: readonly T[], limit: number): [shown: T[], omitted: number] {
  const shown = items.slice(0, limit || undefined);
  return [shown, items.length - shown.length];
}

/** The longest run of leading items whose sizes add up to no more than `budget`. */
export function fitting<T>(items: readonly T[], budget: number, sizeOf: (item: T) => number): T[] {
  let spent = 0;
  const overflow = items.findIndex((item) => (spent += sizeOf(item)) > budget);
  return items.slice(0, overflow < 0 ? undefined : overflow);
}

/** The longest final message that the ledger keeps. The run's log has the rest. */
const MESSAGE_LIMIT = 20_000;

/** The start and the end of a long message: verdicts and conclusions come last. */
export function boundMessage(text: string, limit = MESSAGE_LIMIT): string {
  if (text.length <= limit) return text;
  return `${cut(text, limit / 2)}\n[... ${text.length - limit} characters left out ...]\n${text.slice(-limit / 2)}`;
}

/** JSON data with every text in it changed, at any depth. */
export function mapTexts<T>(data: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(data, (_, value) => typeof value === "string" ? change(value) : value));
}
