import { EXIT, Refusal } from "./refusal.ts";
import { type Agent, agentId } from "./roster.ts";

/** A model and its vendor. Either may be left to the harness. */
export interface ModelChoice {
  provider: string | null;
  model: string | null;
}

/** What `Settings.json` says. */
export interface Settings {
  /** How many slots each provider has, by lower-case name. */
  caps: ReadonlyMap<string, number>;
  /** The provider of an agent that has none of its own. */
  provider: string;
  /** Models by `agentId`. */
  agentModels: ReadonlyMap<string, ModelChoice>;
  roleModels: ReadonlyMap<string, ModelChoice>;
  pulseMinutes: number;
  /** How long a slot lasts without being renewed. */
  slotMinutes: number;
}

/** The name of the cap for every provider that has none of its own. */
export const DEFAULT_PROVIDER = "default";
export const DEFAULT_CAP = 64;

/** The model in effect, and where it was set. */
export interface EffectiveModel extends ModelChoice {
  source: "agent" | "role" | "unset";
}

/** An agent's model: its own, else its role's. */
export function modelFor(settings: Settings, agent: Pick<Agent, "name" | "role">): EffectiveModel {
  const own = settings.agentModels.get(agentId(agent.name));
  if (own) return { ...own, source: "agent" };
  const shared = settings.roleModels.get(agent.role);
  return shared ? { ...shared, source: "role" } : { provider: null, model: null, source: "unset" };
}

/** The provider whose slots an agent uses. */
export function providerFor(settings: Settings, agent: Pick<Agent, "name" | "role">): string {
  return modelFor(settings, agent).provider?.toLowerCase() ?? settings.provider;
}

/** How many slots a provider has. */
export function capOf(settings: Settings, provider: string): number {
  return settings.caps.get(provider) ?? settings.caps.get(DEFAULT_PROVIDER) ?? DEFAULT_CAP;
}

/** The whole number in the variable `TEAMWORK_<name>`, or `usual` if it is not set. */
export function tunable(env: Readonly<Record<string, string>>, name: string, usual: number): number {
  const given = env[`TEAMWORK_${name}`]?.trim();
  if (!given) return usual;
  if (/^\d{1,9}$/.test(given)) return Number(given);
  const message = `TEAMWORK_${name} must be a whole number, not "${given}"`;
  throw new Refusal("bad-setting", message, `Correct it, or unset it to use ${usual}.`, EXIT.usage);
}
