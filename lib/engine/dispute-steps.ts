import { resolveActor } from "./actor.ts";
import { writeDecision } from "./decision-add.ts";
import { type Dispute, DISPUTES, NEW_DISPUTE } from "./dispute.ts";
import { refuseUnlessForced } from "./override.ts";
import { Refusal } from "./refusal.ts";
import { type Draft, numberedId, patch, put, type State } from "./state.ts";
import { taskMention } from "./mention.ts";
import { cut, requireLine, requireText, sample } from "./text.ts";
import { panelOf } from "./tribunal.ts";

/** The one dispute that an id or a part of a topic names. */
export function findDispute(state: State, typed: string): Dispute {
  const handle = requireLine(typed, "ID");
  const [, number] = /^D-(\d+)$/i.exec(handle) ?? [];
  const matches = number
    ? [state.get(DISPUTES, numberedId("D", number)) ?? []].flat()
    : state.list(DISPUTES, { titleContains: handle });
  if (matches.length === 1) return matches[0];
  const hint = "List them with: teamwork dispute list";
  if (matches.length === 0) throw new Refusal("unknown-dispute", `there is no dispute "${cut(handle, 80)}"`, hint);
  const message = `"${handle}" matches several disputes: ${sample(matches.map(({ id }) => id))}`;
  throw new Refusal("ambiguous-dispute", message, hint);
}

function change(draft: Draft, dispute: Dispute, step: string, detail: string, fields: Partial<Dispute>): Dispute {
  const changed = { ...fields, updated: draft.now };
  draft.record({ action: `dispute.${step}`, target: dispute.id, detail }, patch(DISPUTES, dispute.id, changed));
  return { ...dispute, ...changed };
}

function refuseResolved({ id, status }: Dispute): void {
  if (status !== "resolved") return;
  const hint = "The ruling binds. New evidence needs a new dispute: teamwork dispute open";
  throw new Refusal("dispute-resolved", `${id} is resolved`, hint);
}

/** The panel, or a refusal if the actor is not on it. The user may always sit. */
function requireSeat(draft: Draft, dispute: Dispute): string[] {
  const panel = panelOf(draft, dispute);
  if ([...panel, "user"].includes(draft.actor.role)) return panel;
  const message = `${draft.actor.name} is not on the panel of ${dispute.id}`;
  throw new Refusal("not-on-panel", message, `Its seats are: ${panel.join(", ")}. No party has one.`);
}

/** Opens a dispute. Its evidence counts as the first round. */
export function openDispute(
  draft: Draft,
  input: { against: string; topic: string; evidence?: string; position?: string; task?: string },
): Dispute {
  const { name: agent } = draft.actor;
  const against = resolveActor(draft, { by: requireText(input.against, "--against") }).name;
  if (against === agent) throw new Refusal("own-dispute", `${agent} cannot dispute itself`, "Name another --against.");
  const evidence = input.evidence?.trim() ?? "";
  const rounds = evidence ? [{ number: 1, by: agent, at: draft.now, text: evidence }] : [];
  const id = draft.nextId(DISPUTES, "D");
  const dispute: Dispute = {
    id,
    ...NEW_DISPUTE,
    status: "open",
    title: requireLine(input.topic, "--topic"),
    agent,
    against,
    task: taskMention(draft, input.task),
    position: input.position?.trim() ?? "",
    evidence,
    round: rounds.length,
    rounds,
    created: draft.now,
    updated: draft.now,
  };
  const detail = `against ${against}: ${dispute.title}`;
  draft.record({ action: "dispute.open", target: id, detail }, put(DISPUTES, id, dispute));
  return dispute;
}

/** Sends a dispute to the tribunal. */
export function escalate(draft: Draft, dispute: Dispute): Dispute {
  refuseResolved(dispute);
  if (dispute.status === "escalated") return dispute;
  return change(draft, dispute, "escalate", dispute.title, { status: "escalated", escalated: true });
}

/** Adds a round. One beyond `maxRounds` is not stored, and sends the dispute to the tribunal. */
export function addRound(
  draft: Draft,
  dispute: Dispute,
  message: string,
  maxRounds: number,
): { dispute: Dispute; stored: boolean } {
  refuseResolved(dispute);
  const text = requireText(message, "--message");
  if (dispute.round >= maxRounds) return { dispute: escalate(draft, dispute), stored: false };
  const round = dispute.round + 1;
  const rounds = [...dispute.rounds, { number: round, by: draft.actor.name, at: draft.now, text }];
  return {
    dispute: change(draft, dispute, "round", `r${round}/${maxRounds}: ${text}`, { round, rounds }),
    stored: true,
  };
}

/** Signs for the actor's seat. Proposing another ruling voids the signatures given so far. */
export function sign(draft: Draft, dispute: Dispute, proposal?: string): Dispute {
  refuseResolved(dispute);
  if (dispute.status !== "escalated") {
    const hint = `Send it there with: teamwork dispute escalate ${dispute.id}`;
    throw new Refusal("not-escalated", `${dispute.id} is not before the tribunal`, hint);
  }
  requireSeat(draft, dispute);
  const ruling = proposal?.trim() || dispute.ruling;
  const standing = ruling === dispute.ruling ? dispute.signed : [];
  if (standing.includes(draft.actor.role)) return dispute;
  const signed = [...standing, draft.actor.role];
  return change(draft, dispute, "sign", `signed: ${signed.join(", ")}`, { signed, ruling });
}

/** Records the binding ruling, and a decision that holds it. The user rules alone; so does the CEO, before escalation. */
export function resolve(draft: Draft, dispute: Dispute, decided: string, force?: string): Dispute {
  refuseResolved(dispute);
  const { id } = dispute;
  const { role } = draft.actor;
  const ruling = requireText(decided, "--decision");
  const panel = requireSeat(draft, dispute);
  const isEscalated = dispute.status === "escalated";
  if (!isEscalated && role !== "ceo" && role !== "user") {
    const hint = `Send it to the tribunal with: teamwork dispute escalate ${id}`;
    throw new Refusal("not-escalated", `only the CEO or the user rules on ${id} alone`, hint);
  }
  const signed = dispute.ruling === "" || dispute.ruling === ruling ? dispute.signed : [];
  const missing = isEscalated && role !== "user" ? panel.filter((seat) => !signed.includes(seat)) : [];
  if (missing.length > 0) {
    const message = `this ruling on ${id} lacks the signature of: ${missing.join(", ")}`;
    const hint = `Each seat signs with: teamwork dispute sign ${id} --by SEAT --decision RULING`;
    refuseUnlessForced(draft, force, id, new Refusal("unsigned-ruling", message, hint));
  }
  const decision = writeDecision(draft, {
    kind: "tribunal",
    status: "accepted",
    title: cut(`Ruling on ${id}: ${dispute.title}`, 200),
    deciders: [...new Set([...signed, role])].join(", "),
    task: dispute.task,
    context: `${dispute.agent} against ${dispute.against}: ${dispute.position || dispute.title}`,
    decision: ruling,
    evidence: [`dispute ${id}`, ...dispute.rounds.map(({ number, by, text }) => `r${number} ${by}: ${text}`)].join(
      "\n",
    ),
  });
  return change(draft, dispute, "resolve", ruling, { status: "resolved", ruling, signed, decision: decision.id });
}
