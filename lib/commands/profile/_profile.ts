import { accountVariables } from "../../harness/accounts.ts";
import type { Profile } from "../../store/profiles.ts";
import { text } from "../_core/fields.ts";
import type { Lines } from "../_core/lines.ts";

/** The inputs that name a profile. */
export const PROFILE_FIELDS = { name: text("The profile"), provider: text("The harness that it is for") };

/** All that may be shown of a profile. */
export interface ShownProfile {
  name: string;
  provider: string;
  rotates: boolean;
  configDir: string | null;
  /** Without its path, which some gateways put a key in. */
  endpoint: string | null;
  /** The names of its other variables. */
  variables: string[];
}

/** A profile without its values. */
export function shownProfile(provider: string, { name, rotates, variables }: Profile): ShownProfile {
  const { folder = "", endpoint = "" } = accountVariables(provider);
  return {
    name,
    provider,
    rotates,
    configDir: variables[folder] ?? null,
    endpoint: URL.parse(variables[endpoint] ?? "")?.origin ?? null,
    variables: Object.keys(variables).filter((variable) => variable !== folder && variable !== endpoint),
  };
}

/** One profile in full. */
export function profileLines({ profile }: { profile: ShownProfile }): Lines {
  const { name, provider, rotates, configDir, endpoint, variables } = profile;
  return [
    `Profile ${name} for ${provider}`,
    ["  used by", rotates ? `every ${provider} agent without a profile, in turn with others` : "agents that name it"],
    configDir && ["  config folder", configDir],
    endpoint && ["  endpoint", endpoint],
    variables.length > 0 && ["  variables", variables.join(", ")],
  ];
}
