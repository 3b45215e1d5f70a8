import { Refusal } from "./refusal.ts";

/** The text, trimmed, or a refusal if that leaves nothing. `what` names it in the refusal. */
export function requireText(text: string | undefined, what: string): string {
  const trimmed = text?.trim();
  if (trimmed) return trimmed;
  throw new Refusal("empty-text", `${what} is ${text === undefined ? "missing" : "empty"}`, `Give ${what}.`);
}
