import { type Backing, UNBACKED } from "./proof.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { findLane, roleOf } from "./roster.ts";
import { type Draft, type Kind, kind, put, remove, type State } from "./state.ts";
import { collapse, cut, requireLine, sample } from "./text.ts";
import { guardWeakening } from "./weakening.ts";

/** A statement that must hold before the team stops. Its record id is `criterionId(id)`. */
export interface Criterion extends Backing {
  id: string;
  text: string;
  owner: string;
  /** The owner's role, which may not verify it. */
  role: string;
  /** The command that verifies it. With none, another role attests it. */
  check: string | null;
  status: "open" | "verified";
  /** The test record that it was verified by, and goes stale with. */
  test: string | null;
}

/** The fields of a criterion that nobody has verified. */
export const UNVERIFIED: Backing & Pick<Criterion, "status" | "test"> = { ...UNBACKED, status: "open", test: null };

export const CRITERIA: Kind<Criterion> = kind<Criterion>("criterion", { ...UNBACKED, check: null, test: null });

/** The same for every spelling of one criterion's id. */
export function criterionId(id: string): string {
  return id.trim().toUpperCase();
}

/** The criterion with this id, or the only one whose text contains the handle. */
export function resolveCriterion(state: State, handle: string): Criterion {
  const named = state.get(CRITERIA, criterionId(handle));
  if (named) return named;
  const part = collapse(handle).toLowerCase();
  const searches = part !== "" && !/^ac-\S+$/.test(part);
  const matches = searches ? state.list(CRITERIA).filter(({ text }) => text.toLowerCase().includes(part)) : [];
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) {
    const message = `there is no criterion "${cut(handle, 80)}"`;
    throw new Refusal("unknown-criterion", message, "List them with: teamwork criteria list");
  }
  const message = `"${cut(handle, 80)}" matches several criteria: ${sample(matches.map(({ id }) => id))}`;
  throw new Refusal("ambiguous-criterion", message, "Name one by its id.");
}

function nextCriterionId(state: State): string {
  let number = state.count(CRITERIA) + 1;
  while (state.get(CRITERIA, `AC-${number}`)) number++;
  return `AC-${number}`;
}

/** A criterion as it is typed. The id defaults to the next free number, and the owner to `developer`. */
export interface NewCriterion {
  id?: string;
  text: string;
  owner?: string;
  check?: string | null;
  /** Whether a criterion with this id is changed rather than refused. A change clears its verification. */
  update?: boolean;
}

/** Records a criterion. Only the user and the CEO may change one. */
export function addCriterion(draft: Draft, fields: NewCriterion): Criterion {
  const id = fields.id?.trim() ?? nextCriterionId(draft);
  if (!/^AC-[a-z0-9][a-z0-9._-]{0,63}$/i.test(id)) {
    throw new Refusal("bad-id", `"${cut(id, 80)}" cannot name a criterion`, "Write it like AC-1 or AC-login.");
  }
  const owner = requireLine(fields.owner ?? "developer", "the owner").toLowerCase();
  const role = findLane(draft, owner) ?? roleOf(draft, owner);
  const text = requireLine(fields.text, "the criterion");
  const criterion: Criterion = { id, text, owner, role, check: fields.check?.trim() || null, ...UNVERIFIED };
  const old = draft.get(CRITERIA, criterionId(id));
  if (old && !fields.update) {
    throw new Refusal("duplicate-criterion", `${old.id} exists: ${cut(old.text, 80)}`, "Choose another --id.");
  }
  if (old?.text === text && old.owner === owner && old.check === criterion.check) return old;
  if (old) guardWeakening(draft, { act: `change ${old.id}`, target: old.id, allowed: ["ceo"], judged: [old.role] });
  const entry = { action: old ? "criteria.set" : "criteria.add", target: id, detail: text };
  draft.record(entry, put(CRITERIA, criterionId(id), criterion));
  return criterion;
}

/** Clears a verification. Anyone may. */
export function reopenCriterion(draft: Draft, criterion: Criterion, reason = ""): Criterion {
  const reopened = { ...criterion, ...UNVERIFIED };
  const entry = { action: "criteria.reopen", target: criterion.id, detail: reason };
  draft.record(entry, put(CRITERIA, criterionId(criterion.id), reopened));
  return reopened;
}

/** Removes a criterion. Only the user and the CEO may. */
export function removeCriterion(draft: Draft, { id, text, role }: Criterion, force?: string): void {
  guardWeakening(draft, {
    act: `remove ${id}`,
    target: id,
    allowed: ["ceo"],
    judged: [role],
    force,
    exitCode: EXIT.gate,
  });
  draft.record({ action: "criteria.rm", target: id, detail: text }, remove(CRITERIA, criterionId(id)));
}
