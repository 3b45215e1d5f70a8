import type { Team } from "../store/team.ts";

/** A file that exists while a landing may be unsettled, so that other commands need not ask the ledger. */
export function landingMarker(team: Team): string {
  return `${team.paths.runtime}/Landing`;
}

/** The lock that a landing holds from its first merge to its last record. */
export function landingLock(team: Team): string {
  return `${team.paths.folder}/Landing.lock`;
}
