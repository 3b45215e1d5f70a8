import { fitting } from "./bounds.ts";
import { bestFirst, GLOBAL, MEMORIES, type Memory } from "./memory.ts";
import type { State } from "./state.ts";
import { collapse, cut } from "./text.ts";

const ENTRY_CHARS = 500;

function briefLine({ role, key, text }: Memory): string {
  const whole = collapse(`${role === GLOBAL ? "(team) " : ""}${key ? `${key}: ` : ""}${text}`);
  const kept = cut(whole, ENTRY_CHARS);
  return `- ${kept}${kept === whole ? "" : "..."}`;
}

/**
 * The best of a role's memory and the team's, as a Markdown list of at most `maxChars` characters.
 * It is empty when there is nothing to tell.
 */
export function briefMemory(state: State, role: string, maxChars: number): string {
  const entries = [role, GLOBAL].flatMap((role) => state.list(MEMORIES, { role, status: ["short", "long"] }));
  const lines = bestFirst(entries, state.now).map(briefLine);
  if (lines.join("\n").length <= maxChars) return lines.join("\n");
  const pointer = `- (more: teamwork recall WORDS --agent ${role} --global)`;
  if (pointer.length > maxChars) return "";
  return [...fitting(lines, maxChars - pointer.length, (line) => line.length + 1), pointer].join("\n");
}
