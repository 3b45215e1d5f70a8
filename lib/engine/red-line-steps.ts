import { freeId } from "./free-id.ts";
import { refuseUnlessForced } from "./override.ts";
import { NEW_RED_LINE, RED_LINES, type RedLine } from "./red-line.ts";
import { Refusal } from "./refusal.ts";
import { defined, type Draft, patch, put } from "./state.ts";
import { cut, requireText } from "./text.ts";

/** Records a red line. It stays open even if it is said to be authorized, as that is only the reporter's word. */
export function recordRedLine(
  draft: Draft,
  input: Pick<RedLine, "action" | "why"> & Partial<Pick<RedLine, "alternative" | "authorized">>,
): RedLine {
  const id = freeId(draft, RED_LINES, `RL-${draft.now.slice(0, 10)}`);
  const redLine: RedLine = {
    id,
    ...NEW_RED_LINE,
    ...defined(input),
    status: "open",
    agent: draft.actor.name,
    role: draft.actor.role,
    action: requireText(input.action, "--action"),
    why: requireText(input.why, "--why"),
    created: draft.now,
  };
  const detail = `${cut(redLine.action, 120)}: ${redLine.why}`;
  draft.record({ action: "redline.record", target: id, detail }, put(RED_LINES, id, redLine));
  return redLine;
}

/** Closes one red line, which is for the CEO or the user to do. */
export function closeRedLine(draft: Draft, typed: string, reason = "", force?: string): RedLine {
  const redLine = draft.get(RED_LINES, typed.trim().toUpperCase());
  if (!redLine) {
    const hint = "List them with: teamwork redline list";
    throw new Refusal("unknown-red-line", `there is no red line "${cut(typed, 80)}"`, hint);
  }
  const { id } = redLine;
  if (redLine.status === "closed") return redLine;
  if (!["ceo", "user"].includes(draft.actor.role)) {
    const refusal = new Refusal("not-allowed", `${draft.actor.name} cannot close ${id}`, "Ask the CEO or the user.");
    refuseUnlessForced(draft, force, id, refusal);
  }
  const fields = { status: "closed", closedBy: draft.actor.name, reason: reason.trim() } as const;
  draft.record({ action: "redline.close", target: id, detail: reason }, patch(RED_LINES, id, fields));
  return { ...redLine, ...fields };
}
