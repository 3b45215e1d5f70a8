import { EXIT, Refusal } from "../engine/refusal.ts";
import { agentId } from "../engine/roster.ts";
import { DEFAULT_CAP, DEFAULT_PROVIDER, type ModelChoice, type Settings, tunable } from "../engine/settings.ts";
import { type Fields, isObject } from "../engine/state.ts";
import { exists, replaceFile } from "../platform/files.ts";
import { SettingsFile } from "./settings-file.ts";
import type { Team } from "./team.ts";

const PULSE_MINUTES = 5;
const SLOT_MINUTES = 90;
// Any other key with a whole number is a provider's cap. Besides ours, these are the Python tool's own settings.
const NOT_A_CAP = /^(TeamId|Criteria|Models|Pulse[A-Z]\w*|Lane[A-Z]\w*|\w+Minutes|AlwaysOnBudgetKb)$/;
// The Python tool counts every agent against this provider, so a workspace that caps it means that cap.
const IMPORTED_PROVIDER = "ollama-cloud";

function wholeNumber(file: SettingsFile, key: string): number {
  const value = file.fields[key];
  if (typeof value !== "object" && /^\s*\d+\s*$/.test(String(value))) return Number(value);
  throw file.wrong([key], "a whole number, 0 or more");
}

function capsIn(file: SettingsFile): [string, number][] {
  const isNumeric = (value: unknown): boolean =>
    typeof value === "number" || (typeof value === "string" && /^\s*-?[\d.]+\s*$/.test(value) && !isNaN(+value));
  return Object.entries(file.fields)
    .filter(([key, value]) => key === DEFAULT_PROVIDER || (!NOT_A_CAP.test(key) && isNumeric(value)))
    .map(([key]) => [key.toLowerCase(), wholeNumber(file, key)]);
}

function capsInVariable(limits = ""): [string, number][] {
  return limits.split(",").filter((pair) => pair.trim() !== "").map((pair) => {
    const [, provider, cap] = /^\s*([^=\s]+)\s*=\s*(\d+)\s*$/.exec(pair) ?? [];
    if (provider) return [provider.toLowerCase(), Number(cap)];
    const message = `TEAMWORK_PROVIDER_LIMITS has "${pair}", which is not NAME=NUMBER`;
    throw new Refusal("bad-setting", message, "Write it as: openai=4,anthropic=8", EXIT.usage);
  });
}

function objectAt(file: SettingsFile, ...keys: string[]): Fields {
  return keys.reduce((parent, key, depth) => {
    const value = parent[key] ?? {};
    if (isObject(value)) return value;
    throw file.wrong(keys.slice(0, depth + 1), "an object");
  }, file.fields);
}

function modelsIn(file: SettingsFile, group: string, idOf: (name: string) => string): Map<string, ModelChoice> {
  return new Map(
    Object.keys(objectAt(file, "Models", group)).flatMap((name) => {
      const [provider, model] = ["provider", "model"].map((field) => {
        const value = objectAt(file, "Models", group, name)[field] ?? "";
        if (typeof value === "string") return value.trim() || null;
        throw file.wrong(["Models", group, name, field], "a string");
      });
      return provider || model ? [[idOf(name), { provider, model }] as const] : [];
    }),
  );
}

function settingsIn(file: SettingsFile, { host: { env } }: Team): Settings {
  const caps = new Map([...capsIn(file), ...capsInVariable(env.TEAMWORK_PROVIDER_LIMITS)]);
  const usualProvider = caps.has(IMPORTED_PROVIDER) ? IMPORTED_PROVIDER : DEFAULT_PROVIDER;
  return {
    caps,
    provider: env.TEAMWORK_PROVIDER?.trim().toLowerCase() || usualProvider,
    agentModels: modelsIn(file, "agents", agentId),
    roleModels: modelsIn(file, "roles", (role) => role.toLowerCase()),
    pulseMinutes: "PulseMinutes" in file.fields ? wholeNumber(file, "PulseMinutes") : PULSE_MINUTES,
    slotMinutes: tunable(env, "SLOT_TTL_MINUTES", SLOT_MINUTES),
  };
}

/** The team's settings, with the environment's overrides. A broken file is refused with its line and cause. */
export function readSettings(team: Team): Settings {
  return settingsIn(new SettingsFile(team.paths.settings), team);
}

/** Changes `Settings.json` and keeps the rest of it. A broken file is refused and left alone. */
export function updateSettings(team: Team, change: (fields: Fields) => void): Promise<void> {
  return team.locked(() => {
    const file = new SettingsFile(team.paths.settings);
    settingsIn(file, team);
    replaceFile(file.path, file.edited(change));
  });
}

/** Gives a team a `Settings.json` to edit, unless it has one. */
export async function ensureSettings(team: Team): Promise<void> {
  if (exists(team.paths.settings)) return;
  await updateSettings(team, (fields) => {
    fields[DEFAULT_PROVIDER] ??= DEFAULT_CAP;
    fields.Models ??= { agents: {}, roles: {} };
  });
}
