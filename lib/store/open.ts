import { Refusal } from "../engine/refusal.ts";
import type { Host } from "../platform/host.ts";
import { statLedger } from "./ledger-file.ts";
import { locateTeam, type Selection } from "./locate.ts";
import type { Team } from "./team.ts";

/** Finds the selected team, ready for use. */
export function openTeam(host: Host, selection: Selection = {}): Promise<Team> {
  const team = locateTeam(host, selection);
  if (statLedger(team.paths).size === 0) {
    throw new Refusal("no-ledger", `team ${team.name} has no ledger`, "Set it up with: teamwork init");
  }
  return Promise.resolve(team);
}
