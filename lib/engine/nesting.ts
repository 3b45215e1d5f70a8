import type { HarnessChoice } from "./harness-choice.ts";
import { type Mode, MODES } from "./mode.ts";
import { Refusal } from "./refusal.ts";
import type { State } from "./state.ts";
import { teamRecord } from "./team.ts";

function isWider(mode: Mode, than: Mode): boolean {
  return MODES.indexOf(mode) > MODES.indexOf(than);
}

/** Refuses a mode that allows more than the agent that leads the team may do itself. */
export function refuseWiderThan(leader: { agent: string; mode: Mode } | null, mode: Mode): void {
  if (!leader || !isWider(mode, leader.mode)) return;
  const message = `${leader.agent} leads this team in mode ${leader.mode}, so no agent of it can have mode ${mode}`;
  throw new Refusal("wider-mode", message, `Choose mode ${leader.mode} or a narrower one.`);
}

/** Refuses a mode that is wider than that of this team's leader. */
export function refuseWiderMode(state: State, mode: Mode): void {
  refuseWiderThan(teamRecord(state).parent, mode);
}

/** The choice, with its mode cut back to that of this team's leader. */
export function withinLeaderMode(state: State, choice: HarnessChoice | null): HarnessChoice | null {
  const leader = choice && teamRecord(state).parent;
  return leader && isWider(choice.mode, leader.mode) ? { ...choice, mode: leader.mode } : choice;
}
