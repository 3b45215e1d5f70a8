import type { HarnessChoice } from "../engine/harness-choice.ts";
import { withAccount } from "../harness/accounts.ts";
import { harnessFacts } from "../harness/catalog.ts";
import type { Env } from "../platform/host.ts";
import { readProfiles, requireProfile } from "../store/profiles.ts";
import { routedArguments } from "../store/routes.ts";

type Account = Pick<HarnessChoice, "harness" | "profile">;

/** The environment in which a harness runs on the chosen profile. */
export function profileEnv(env: Env, { harness, profile }: Account): Env {
  // Read even with none chosen: a broken file must not send the run to another account unnoticed.
  const profiles = readProfiles(env, harness);
  return profile ? withAccount(env, harness, requireProfile(profiles, harness, profile).variables) : env;
}

/** What the user's profile and route add to a launch. Refuses an unknown profile and a broken file. */
export function userSettings(env: Env, choice: Account): { env: Env; extraArgs: string[] } {
  const isNative = harnessFacts(choice.harness).executable !== undefined;
  return { env: profileEnv(env, choice), extraArgs: isNative ? routedArguments(env, choice.harness) : [] };
}
