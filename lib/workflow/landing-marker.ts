import { unlessMissing } from "../platform/files.ts";
import type { Team } from "../store/team.ts";

/** Whether a landing may be unsettled. */
export function isLandingMarked(team: Team): boolean {
  return Boolean(unlessMissing(() => Deno.statSync(team.paths.landing))?.size);
}

/** Tells other commands that a landing begins, or that it is settled. The caller holds the landing lock. */
export function markLanding(team: Team, isUnsettled: boolean): void {
  if (isLandingMarked(team) !== isUnsettled) {
    Deno.writeTextFileSync(team.paths.landing, isUnsettled ? "unsettled\n" : "");
  }
}

/** The lock that a landing holds from its first merge to its last record. */
export function landingLock(team: Team): string {
  return `${team.paths.folder}/Landing.lock`;
}
