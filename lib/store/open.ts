import type { Host } from "../platform/host.ts";
import { statLedger } from "./ledger-file.ts";
import { findTeam, type Selection } from "./locate.ts";
import type { Notify } from "./store.ts";
import type { Team } from "./team.ts";

/** Finds the selected team, ready for use. */
export async function openTeam(host: Host, selection: Selection = {}, notify?: Notify): Promise<Team> {
  const team = findTeam(host, selection, notify) ??
    (await import("./require-team.ts")).requireTeam(host, selection, notify);
  if (statLedger(team.paths).size > 0) return team;
  await team.adopt();
  if (statLedger(team.paths).size === 0) throw (await import("./kept-ledger.ts")).missingLedger(team.paths);
  return team;
}
