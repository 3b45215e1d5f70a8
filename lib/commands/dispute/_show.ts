import type { Dispute } from "../../engine/dispute.ts";
import type { State } from "../../engine/state.ts";
import { panelOf } from "../../engine/tribunal.ts";
import { by, text } from "../_core/fields.ts";
import type { Lines } from "../_core/lines.ts";

/** A dispute with the seats that rule on it. */
export type SeatedDispute = Dispute & { panel: string[] };

/** The inputs of every step in a dispute. */
export const STEP_INPUT = { id: text("The dispute's id, or a part of its topic"), by: by() };

/** Adds its panel to a dispute. */
export function seated(state: State, dispute: Dispute): SeatedDispute {
  return { ...dispute, panel: panelOf(state, dispute) };
}

/** How a dispute stands, and what it waits for. */
export function standing(dispute: SeatedDispute): Lines {
  const { id, status, agent, against, round, title, panel, signed, decision } = dispute;
  const missing = panel.filter((seat) => !signed.includes(seat));
  const next = missing.length > 0
    ? `yet to sign: ${missing.join(", ")} (teamwork dispute sign ${id})`
    : `all have signed (teamwork dispute resolve ${id} --decision RULING)`;
  return [
    `${id} ${status}, round ${round}, ${agent} against ${against}: ${title}`,
    status === "escalated" && `  panel: ${panel.join(", ")}; ${next}`,
    decision !== null && `  recorded as ${decision}`,
  ];
}
