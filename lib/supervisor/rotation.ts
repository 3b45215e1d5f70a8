import type { HarnessChoice } from "../engine/harness-choice.ts";
import { Refusal } from "../engine/refusal.ts";
import { accountVariables } from "../harness/accounts.ts";
import { exists, readText, replaceFile, unlessDiskFails } from "../platform/files.ts";
import { type Profile, readProfiles } from "../store/profiles.ts";
import type { Team } from "../store/team.ts";
import { userFolder } from "../store/user-folder.ts";

/** The names of a harness's profiles, one a line, the most recently used last. All of the user's teams share it. */
function turnsFile(team: Team, harness: string): string {
  return `${userFolder(team.host.env)}/profiles/${harness}.turns`;
}

function readTurns(team: Team, harness: string): string[] {
  return readText(turnsFile(team, harness))?.split("\n") ?? [];
}

/** The name of the profile that an agent last ran on. */
function lastProfileFile(team: Team, harness: string, agent: string): string {
  return `${team.paths.runtime}/Profiles/${agent}.${harness}`;
}

function usableProfiles(team: Team, harness: string): Profile[] {
  try {
    return readProfiles(team.host.env, harness).filter(({ rotates }) => rotates);
  } catch (error) {
    // The launch meets the same refusal, and shows it in the agent's status.
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/**
 * The accounts that a choice may run on, best first: the user's profiles, least recently used first. Sessions live in
 * a profile's config folder, so those that share the folder of the agent's last run go before the others.
 * A pinned profile or version opts out, and so does a device, which has its own logins.
 */
export function accountsFor(team: Team, choice: HarnessChoice, agent = ""): HarnessChoice[] {
  const { harness, profile, version, device } = choice;
  const profiles = profile || version || device ? [] : usableProfiles(team, harness);
  if (profiles.length === 0) return [choice];
  const turns = readTurns(team, harness);
  const lastName = readText(lastProfileFile(team, harness, agent));
  const last = profiles.find(({ name }) => name === lastName);
  const { folder = "" } = accountVariables(harness);
  const losesSession = ({ variables }: Profile): number =>
    Number(!!last && last.variables[folder] !== variables[folder]);
  return profiles
    .sort((a, b) => losesSession(a) - losesSession(b) || turns.indexOf(a.name) - turns.indexOf(b.name))
    .map(({ name }) => ({ ...choice, profile: name }));
}

/** Records that an account has had its turn. A note that is lost costs only some balance. */
export function noteAccount(team: Team, { harness, profile }: HarnessChoice, agent: string): void {
  if (!profile || !exists(`${userFolder(team.host.env)}/profiles`)) return;
  const name = profile.toLowerCase();
  unlessDiskFails(() => {
    const turns = [...readTurns(team, harness).filter((other) => other !== name), name];
    replaceFile(turnsFile(team, harness), turns.join("\n"), 0o600);
    if (agent) replaceFile(lastProfileFile(team, harness, agent), name);
  });
}
