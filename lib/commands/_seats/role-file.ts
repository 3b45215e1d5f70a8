import type { HarnessChoice } from "../../engine/harness-choice.ts";
import { EXIT, messageOf, Refusal } from "../../engine/refusal.ts";
import { validAgentName } from "../../engine/roster.ts";
import { defined } from "../../engine/state.ts";
import { parseHarness } from "../../harness/catalog.ts";
import { choice, type Input, optional, text } from "../_core/fields.ts";
import { HARNESS_FIELDS } from "../_shared/choose-harness.ts";
import { type Document, editDocument, faultIn, lineOf, textField } from "./document.ts";

/** The options that say what a role file says. */
export const ROLE_FIELDS = {
  provider: optional(text("The harness, such as pi, codex or claude; it never changes")),
  bypass: optional(choice(["true", "false"], "true skips the harness's permission checks; false is mode edit")),
  prompt: optional(text("The standing instructions: the role file's body")),
  model: HARNESS_FIELDS.model,
  effort: HARNESS_FIELDS.effort,
  profile: HARNESS_FIELDS.profile,
  command: HARNESS_FIELDS.command,
};

/** What a role file or a command line says of a seat, each value in its one spelling. */
export type RoleSettings = Input<typeof ROLE_FIELDS>;
type Setting = keyof RoleSettings;

const SETTINGS = Object.keys(ROLE_FIELDS) as Setting[];
const BYPASS_KEY = "dangerously_skip_permissions";
const KNOWN_KEYS = ["provider", BYPASS_KEY, "model", "effort", "profile", "command", "agent_id", "name", "role"];
/** Other tools' role files carry these. Here the profile decides the sign-in, and every seat can send messages. */
const DESCRIPTIVE_KEYS = ["auth_mode", "communication_mode"];

function keyFor(setting: Setting): string {
  return setting === "bypass" ? BYPASS_KEY : setting;
}

/** A value in its one spelling. Throws an error that says what is wrong with it. */
function normalise(setting: Setting, typed: string): string {
  const value = typed.replace(/\r\n?/g, "\n").trim();
  if (setting === "provider") {
    const { name, version } = parseHarness(value.replace(/\s+/g, "-"));
    return version ? `${name}@${version}` : name;
  }
  if (setting === "bypass" && !/^(true|false)$/i.test(value)) throw new Error(`${BYPASS_KEY} must be true or false`);
  if (setting === "prompt" || setting === "command") return value;
  if (/^-|[\s\p{C}]/u.test(value)) throw new Error(`${setting} must be one word that does not start with a dash`);
  return setting === "model" ? value : value.toLowerCase();
}

function settingsFrom(
  valueOf: (setting: Setting) => string | undefined,
  refusal: (setting: Setting, cause: string) => Refusal,
): RoleSettings {
  const settings: Record<string, string> = {};
  for (const setting of SETTINGS) {
    const typed = valueOf(setting);
    try {
      if (typed !== undefined) settings[setting] = normalise(setting, typed);
    } catch (error) {
      throw refusal(setting, error instanceof Refusal ? `${error.message}. ${error.hint}` : messageOf(error));
    }
  }
  return settings;
}

/** The settings that a command line gives. */
export function typedSettings(input: RoleSettings): RoleSettings {
  const refusal = (setting: Setting, cause: string): Refusal =>
    new Refusal("usage", `--${setting}: ${cause}`, "Nothing was changed.", EXIT.usage);
  return settingsFrom((setting) => input[setting], refusal);
}

/** The settings that a role file gives. */
export function fileSettings(file: Document): RoleSettings {
  return settingsFrom(
    (setting) => setting === "prompt" ? file.body || undefined : textField(file, keyFor(setting)),
    (setting, cause) => faultIn(file.path, lineOf(file, keyFor(setting)), cause),
  );
}

/** Refuses a command line that says other than the role file. */
export function refuseConflicts(file: Document, typed: RoleSettings): void {
  const saved = fileSettings(file);
  const setting = SETTINGS.find((name) => name in typed && name in saved && typed[name] !== saved[name]);
  if (!setting) return;
  const conflict = setting === "prompt"
    ? `${file.path}: its body conflicts with --prompt`
    : `${file.path}:${lineOf(file, keyFor(setting)) ?? 1}: ${saved[setting]} conflicts with --${setting} ${
      typed[setting]
    }`;
  throw new Refusal("conflict", conflict, `Nothing was changed. Leave out --${setting}, or correct the file.`);
}

/** The role file with these settings. One that says so already keeps its own spelling. */
export function withSettings(file: Document, { prompt, ...typed }: RoleSettings): Document {
  const saved = fileSettings(file);
  const changes = (Object.entries(typed) as [Setting, string][])
    .filter(([setting, value]) => value !== saved[setting])
    .map(([setting, value]) => [keyFor(setting), setting === "bypass" ? value === "true" : value]);
  return editDocument(file, Object.fromEntries(changes), prompt);
}

/** The name that a role file gives its seat, if it gives one. */
export function declaredName(file: Document): string | undefined {
  return textField(file, "agent_id") ?? textField(file, "name");
}

/** The text as an agent's or a role's name, if it can be one. */
export function asName(text: string | undefined): string | undefined {
  try {
    return validAgentName(text ?? "");
  } catch {
    return undefined;
  }
}

/** What the user should know of the keys of a file that do nothing. */
export function ignoredKeys(file: Document, known = [...KNOWN_KEYS, ...DESCRIPTIVE_KEYS]): string[] {
  const ignored = [...file.fields.keys()].filter((key) => !known.includes(key));
  return ignored.length === 0 ? [] : [`${file.path}: these keys configure nothing: ${ignored.join(", ")}`];
}

/** How a seat with these settings is launched. `usual` gives what they leave out. */
export function choiceFrom(settings: RoleSettings & { provider: string }, usual?: HarnessChoice | null): HarnessChoice {
  const { name: harness, version = usual?.version } = parseHarness(settings.provider);
  const { model, effort, profile, command, bypass } = { ...usual, ...settings };
  const mode = bypass === undefined ? usual?.mode ?? "edit" : bypass === "true" ? "bypass" : "edit";
  const given = Object.entries(defined({ version, model, effort, profile, command, device: usual?.device }));
  return { harness, mode, ...Object.fromEntries(given.filter(([, value]) => value !== "")) };
}
