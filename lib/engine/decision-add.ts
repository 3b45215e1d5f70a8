import { type Decision, DECISIONS, NEW_DECISION } from "./decision.ts";
import { freeId } from "./free-id.ts";
import { pascal } from "./names.ts";
import { refuseUnlessForced } from "./override.ts";
import { Refusal } from "./refusal.ts";
import { defined, type Draft, put } from "./state.ts";
import { taskMention } from "./mention.ts";
import { collapse, cut, requireLine, requireText } from "./text.ts";
import { panelWithout } from "./tribunal.ts";

const PANEL_KINDS = ["governance", "redline", "tribunal"];

/** What a new decision is given. */
export type NewDecision =
  & Pick<Decision, "kind" | "status" | "decision">
  & Partial<Omit<Decision, "id" | "agent" | "role" | "created">>;

/** Records a decision of the actor, whose right to make it is already settled. */
export function writeDecision(draft: Draft, input: NewDecision, id = nextDecisionId(draft)): Decision {
  const text = requireText(input.decision, "--decision");
  const decision: Decision = {
    id,
    ...NEW_DECISION,
    ...defined(input),
    title: input.title?.trim() ? requireLine(input.title, "--title") : cut(collapse(text), 60),
    decision: text,
    evidence: requireText(input.evidence, "--evidence"),
    agent: draft.actor.name,
    role: draft.actor.role,
    created: draft.now,
  };
  const detail = `${decision.task ? `${id} ` : ""}${decision.kind}: ${text}`;
  const entry = { action: "decision.add", target: decision.task ?? id, rev: collapse(decision.rev), detail };
  draft.record(entry, put(DECISIONS, id, decision));
  return decision;
}

function nextDecisionId(draft: Draft): string {
  return freeId(draft, DECISIONS, `D-${draft.now.slice(0, 10).replaceAll("-", "")}-${pascal(draft.actor.name)}`);
}

/** Records a decision. It needs evidence, and the kinds that bind the whole team need a seat on the tribunal. */
export function addDecision(draft: Draft, input: NewDecision, force?: string): Decision {
  const id = nextDecisionId(draft);
  const seats = panelWithout(draft, []);
  if (PANEL_KINDS.includes(input.kind) && ![...seats, "user"].includes(draft.actor.role)) {
    const message = `${draft.actor.name} cannot make a ${input.kind} decision`;
    refuseUnlessForced(draft, force, id, new Refusal("not-allowed", message, `Ask one of: ${seats.join(", ")}.`));
  }
  return writeDecision(draft, { ...input, task: taskMention(draft, input.task) }, id);
}
