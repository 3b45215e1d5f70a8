import { Refusal } from "../engine/refusal.ts";
import { isObject } from "../engine/state.ts";
import { sample } from "../engine/text.ts";
import { readText } from "../platform/files.ts";
import type { Env } from "../platform/host.ts";
import { changeUserFile, userFolder } from "./user-folder.ts";

/** One of the user's accounts with a harness. */
export interface Profile {
  name: string;
  /** Whether agents with no profile of their own take turns on it. */
  rotates: boolean;
  /** Added to the harness's environment. Any of them may be a secret. */
  variables: Record<string, string>;
}

function fileOf(harness: string): string {
  return `profiles/${harness}.json`;
}

function isProfile(value: unknown): value is Profile {
  return isObject(value) && typeof value.name === "string" && typeof value.rotates === "boolean" &&
    isObject(value.variables) &&
    Object.values(value.variables).every((text) => typeof text === "string" && !text.includes("\0"));
}

/** The user's profiles for a harness. Refuses a broken file. */
export function readProfiles(env: Env, harness: string): Profile[] {
  const folder = userFolder(env);
  const text = folder && readText(`${folder}/${fileOf(harness)}`);
  if (text === undefined) return [];
  try {
    const profiles = JSON.parse(text);
    if (Array.isArray(profiles) && profiles.every(isProfile)) return profiles;
  } catch {
    // The parser's message quotes the file, and with it perhaps a secret.
  }
  const hint = 'Make it a JSON list of {"name", "rotates", "variables"}, or delete it and use teamwork profile set.';
  throw new Refusal("bad-profiles", `${folder}/${fileOf(harness)} is not a list of profiles`, hint);
}

/** The profile of this name, in any letter case, or a refusal that lists the others. */
export function requireProfile(profiles: readonly Profile[], harness: string, name: string): Profile {
  const profile = profiles.find((profile) => profile.name === name.toLowerCase());
  if (profile) return profile;
  const known = sample(profiles.map(({ name }) => name)) || "none";
  const hint = `You have: ${known}. Add one with: teamwork profile set NAME --provider ${harness}`;
  throw new Refusal("unknown-profile", `there is no profile "${name}" for ${harness}`, hint);
}

/** Saves a change to a harness's profiles. */
export function changeProfiles(env: Env, harness: string, change: (saved: Profile[]) => Profile[]): Promise<Profile[]> {
  return changeUserFile(env, fileOf(harness), () => change(readProfiles(env, harness)));
}
