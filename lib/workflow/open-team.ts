import type { Host } from "../platform/host.ts";
import type { Selection } from "../store/locate.ts";
import { openTeam } from "../store/open.ts";
import type { Notify } from "../store/store.ts";
import type { Team } from "../store/team.ts";
import { isLandingMarked } from "./landing-marker.ts";

/** Opens the selected team, and first completes or undoes a landing that a crash cut short. */
export async function openRecovered(host: Host, selection: Selection = {}, notify?: Notify): Promise<Team> {
  const team = await openTeam(host, selection, notify);
  if (isLandingMarked(team)) await (await import("./landing-settle.ts")).recoverLanding(team);
  return team;
}
