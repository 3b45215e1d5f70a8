import type { Host } from "../platform/host.ts";
import { missingLedger } from "./kept-ledger.ts";
import { statLedger } from "./ledger-file.ts";
import { locateTeam, type Selection } from "./locate.ts";
import type { Notify } from "./store.ts";
import type { Team } from "./team.ts";

/** Finds the selected team, ready for use. */
export async function openTeam(host: Host, selection: Selection = {}, notify?: Notify): Promise<Team> {
  const team = locateTeam(host, selection, notify);
  // Under the lock, a team that is being set up has got its ledger.
  const isEmpty = (): boolean => statLedger(team.paths).size === 0;
  if (isEmpty() && await team.locked(isEmpty)) throw missingLedger(team.paths);
  return team;
}
