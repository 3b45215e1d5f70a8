import type { Dispute } from "./dispute.ts";
import { roleOf, ROLES } from "./roster.ts";
import type { State } from "./state.ts";

/** The seats of the tribunal, leaving out the roles of the parties. It is never empty: `user` is the last seat. */
export function panelWithout(state: State, parties: readonly string[]): string[] {
  const isNeutral = (role: string): boolean => state.get(ROLES, role) !== undefined && !parties.includes(role);
  const seats = ["ceo", "cto", "cfo"].filter(isNeutral);
  if (seats.length < 2 && isNeutral("reviewer")) seats.push("reviewer");
  return seats.length > 0 ? seats : ["user"];
}

/** The seats that rule on this dispute. */
export function panelOf(state: State, { agent, against }: Dispute): string[] {
  return panelWithout(state, [roleOf(state, agent), roleOf(state, against)]);
}
