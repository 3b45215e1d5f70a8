import { isObject } from "../engine/state.ts";
import type { Env } from "../platform/host.ts";
import { SettingsFile } from "./settings-file.ts";
import { changeUserFile, userFolder } from "./user-folder.ts";

const FILE = "argv-routing.json";

/** The variable that overrides the saved switch. */
export const ROUTING_VARIABLE = "TEAMWORK_CLI_ARGV_ROUTING";

const KEYS: Readonly<Record<string, string>> = { gemini: "gemini_cli", cursor: "cursor_agent" };

/** The arguments that the user adds to each harness's command line, and whether they are in use. */
export interface Routing {
  enabled: boolean;
  routes: Record<string, string[]>;
}

/** The name under which a harness's route is kept. */
export function routeKey(harness: string): string {
  return KEYS[harness] ?? harness;
}

/** The file of the routes. */
export function routingFile(env: Env): string | undefined {
  const folder = userFolder(env);
  return folder && `${folder}/${FILE}`;
}

/** What the environment says of the switch. A value that is `invalid` turns routing off. */
export function routingOverride(env: Env): "unset" | "on" | "off" | "invalid" {
  const value = env[ROUTING_VARIABLE]?.trim().toLowerCase();
  if (value === undefined) return "unset";
  return ["1", "true", "on"].includes(value) ? "on" : ["0", "false", "off"].includes(value) ? "off" : "invalid";
}

function switchIn(file: SettingsFile): boolean {
  const { enabled = false } = file.fields;
  if (typeof enabled !== "boolean") throw file.wrong(["enabled"], "true or false");
  return enabled;
}

function routesIn(file: SettingsFile): Routing["routes"] {
  const { routes = {} } = file.fields;
  if (!isObject(routes)) throw file.wrong(["routes"], "an object");
  for (const [key, words] of Object.entries(routes)) {
    if (Array.isArray(words) && words.every((word) => typeof word === "string" && !word.includes("\0"))) continue;
    throw file.wrong(["routes", key], "a list of texts");
  }
  return routes as Routing["routes"];
}

/** The saved routes and switch. Refuses a broken file. */
export function readRouting(env: Env): Routing {
  const path = routingFile(env);
  if (!path) return { enabled: false, routes: {} };
  const file = new SettingsFile(path);
  return { ...file.fields, enabled: switchIn(file), routes: routesIn(file) };
}

/** Saves a change to the routes or the switch. A broken file is refused, not overwritten. */
export function changeRouting(env: Env, change: (saved: Routing) => Partial<Routing>): Promise<Routing> {
  return changeUserFile(env, FILE, () => {
    const saved = readRouting(env);
    return { ...saved, ...change(saved) };
  });
}

/** The arguments for a harness's next launch. With routing turned off by the environment, no file is read. */
export function routedArguments(env: Env, harness: string): string[] {
  const override = routingOverride(env);
  const path = routingFile(env);
  if (!path || override === "off" || override === "invalid") return [];
  const file = new SettingsFile(path);
  return override === "on" || switchIn(file) ? routesIn(file)[routeKey(harness)] ?? [] : [];
}
