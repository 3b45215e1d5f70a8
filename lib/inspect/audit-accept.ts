import { refuseLaunched } from "../engine/actor.ts";
import { acceptOverride, mayAccept, type Override, OVERRIDES } from "../engine/override.ts";
import { Refusal } from "../engine/refusal.ts";
import { type Draft, kind, put, type State } from "../engine/state.ts";
import { cut } from "../engine/text.ts";
import { type AuditFinding, FINDING_KINDS } from "./finding.ts";

const ACCEPTED_FACTS = kind<AuditFinding>("accepted-finding");

/** Names a finding with all that it says, so that accepting one change does not accept the next. */
export function factId({ kind, subject, message }: AuditFinding): string {
  return `${kind} ${subject}: ${message}`;
}

/** The ids of the findings that the user has accepted. */
export function acceptedFacts(state: State): Set<string> {
  return new Set(state.list(ACCEPTED_FACTS).map(factId));
}

/** Whether a word is an override's id. */
export function isOverrideId(subject: string): boolean {
  return /^F-\d+$/i.test(subject);
}

/** What an acceptance did. `left` are the overrides that the actor's own role forced. */
export interface Acceptance {
  accepted: { subject: string; message: string }[];
  left: string[];
}

function acceptOverrides(draft: Draft, overrides: readonly Override[]): Acceptance["accepted"] {
  for (const override of overrides) acceptOverride(draft, override);
  return overrides.map(({ id, target, reason }) => ({ subject: id, message: `${target}: ${reason}` }));
}

function acceptFacts(draft: Draft, facts: AuditFinding[]): AuditFinding[] {
  for (const fact of facts) {
    if (draft.actor.role !== "user") {
      throw new Refusal("not-allowed", `${draft.actor.name} can accept only overrides`, "Ask the user.");
    }
    const entry = { action: "audit.accept", target: fact.subject, detail: `${fact.kind}: ${fact.message}` };
    draft.record(entry, put(ACCEPTED_FACTS, factId(fact), fact));
  }
  return facts;
}

/** Accepts the overrides and findings with these subjects. With none, it accepts every override that the actor may. */
export function accept(draft: Draft, subjects: readonly string[], findings: readonly AuditFinding[]): Acceptance {
  refuseLaunched(draft.actor, "accept an override or a finding");
  const open = draft.list(OVERRIDES, { status: "unaccepted" });
  if (subjects.length === 0) {
    const { others = [], own = [] } = Object.groupBy(open, (override) => mayAccept(draft, override) ? "others" : "own");
    return { accepted: acceptOverrides(draft, others), left: own.map(({ id }) => id) };
  }
  const accepted = [...new Set(subjects)].flatMap((typed) => {
    const overrides = open.filter(({ id, target }) => id === typed.toUpperCase() || target === typed);
    const facts = findings.filter(({ kind, subject }) =>
      FINDING_KINDS[kind] === "fact" && [subject, kind].includes(typed)
    );
    if (overrides.length + facts.length > 0) {
      return [...acceptOverrides(draft, overrides), ...acceptFacts(draft, facts)];
    }
    const hint = "Name an override, or a finding that nothing can undo, as teamwork audit shows it.";
    throw new Refusal("nothing-to-accept", `there is nothing to accept for "${cut(typed, 80)}"`, hint);
  });
  return { accepted, left: [] };
}
