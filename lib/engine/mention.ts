import type { Draft } from "./state.ts";
import { tasksNamed } from "./task-handle.ts";
import { collapse } from "./text.ts";

/**
 * The ref of the task that a record mentions, looking in the actor's queue first.
 * Anything else, such as a ticket in another tracker, is kept as it was typed.
 */
export function taskMention(draft: Draft, handle: string | null | undefined): string | null {
  if (!handle?.trim()) return null;
  const [own] = tasksNamed(draft, handle, draft.actor.role);
  const matches = own ? [own] : tasksNamed(draft, handle);
  return matches.length === 1 ? matches[0].ref : collapse(handle);
}
