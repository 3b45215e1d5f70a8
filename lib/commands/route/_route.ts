import { EXIT, Refusal } from "../../engine/refusal.ts";
import { harnessFacts } from "../../harness/catalog.ts";
import type { Env } from "../../platform/host.ts";
import {
  changeRouting,
  routeKey,
  type Routing,
  ROUTING_VARIABLE,
  routingFile,
  routingOverride,
} from "../../store/routes.ts";
import { repeated, text } from "../_core/fields.ts";
import type { Lines } from "../_core/lines.ts";

/** The inputs of the commands that write a route. */
export const ROUTE_FIELDS = {
  provider: text("The harness, such as claude, codex, copilot, gemini_cli, grok, cursor_agent or pi"),
  words: repeated("The arguments, after --; each is passed as it is"),
};

/** The routes, and whether they are in use. */
export interface RouteStatus {
  ok: boolean;
  file: string | null;
  /** `null` if the file is broken. */
  persisted_enabled: boolean | null;
  effective_enabled: boolean;
  override_status: ReturnType<typeof routingOverride>;
  routes: Routing["routes"];
}

/** The key of a harness as it was typed. Refuses one that has no program of its own. */
export function keyOf(typed: string): string {
  const { name, executable } = harnessFacts(typed);
  if (executable && !typed.includes("@")) return routeKey(name);
  const hint = executable ? `A route holds for every version: write ${name}.` : "Put its arguments in --command.";
  throw new Refusal("no-route", `${typed} cannot have a route`, hint, EXIT.usage);
}

/** How routing stands, given what is saved, or `undefined` for a broken file. */
export function routeStatus(env: Env, saved: Routing | undefined): RouteStatus {
  const override = routingOverride(env);
  return {
    ok: saved !== undefined,
    file: routingFile(env) ?? null,
    persisted_enabled: saved?.enabled ?? null,
    effective_enabled: override === "unset" ? saved?.enabled ?? false : override === "on",
    override_status: override,
    routes: saved?.routes ?? {},
  };
}

/** Saves a harness's route, made from the one that it has. An empty one is removed. */
export async function changeRoute(env: Env, typed: string, change: (old: string[]) => string[]): Promise<RouteStatus> {
  const key = keyOf(typed);
  const saved = await changeRouting(env, ({ routes }) => {
    const changed = Object.entries({ ...routes, [key]: change(routes[key] ?? []) });
    return { routes: Object.fromEntries(changed.filter(([, words]) => words.length > 0)) };
  });
  return routeStatus(env, saved);
}

/** Saves the switch, and keeps the routes. */
export async function switchRouting(env: Env, enabled: boolean): Promise<RouteStatus> {
  return routeStatus(env, await changeRouting(env, () => ({ enabled })));
}

/** The switch, then each route. */
export function routeLines({ persisted_enabled, effective_enabled, override_status, routes }: RouteStatus): Lines {
  const word = (isOn: boolean | null): string => isOn === null ? "unknown" : isOn ? "on" : "off";
  const reason = override_status === "unset"
    ? effective_enabled ? "" : "; turn it on with: teamwork route enable"
    : `, because ${ROUTING_VARIABLE} is ${override_status}; the saved switch is ${word(persisted_enabled)}`;
  return [
    `Routing is ${word(effective_enabled)}${reason}`,
    ...Object.entries(routes).map(([key, words]) => [`  ${key}`, JSON.stringify(words)]),
  ];
}
