import { Refusal } from "./refusal.ts";
import { BUILT_IN_ROLES } from "./roles.ts";
import { ROLES } from "./roster.ts";
import type { State } from "./state.ts";
import { cut, requireLine } from "./text.ts";

const ROLE_OF_LAYER = new Map([...BUILT_IN_ROLES].map(([role, { layer }]) => [layer, role]));

/** The test layers, in the order in which they are shown. */
export const LAYERS: readonly string[] = [...ROLE_OF_LAYER.keys()];

const USUAL_LAYERS = ["unit", "integration", "acceptance"];

/** The role that owns a layer, or a refusal if there is no such layer. */
export function layerRole(layer: string): string {
  const role = ROLE_OF_LAYER.get(layer);
  if (role) return role;
  throw new Refusal("unknown-layer", `there is no layer "${cut(layer, 80)}"`, `The layers are: ${LAYERS.join(", ")}`);
}

/** The layers whose role is on the roster. */
export function staffedLayers(state: State): string[] {
  return LAYERS.filter((layer) => state.get(ROLES, layerRole(layer)));
}

/** What an area must cover when nothing is declared for it. */
export function defaultLayers(state: State): string[] {
  const staffed = staffedLayers(state);
  const usual = staffed.filter((layer) => USUAL_LAYERS.includes(layer));
  return usual.length > 0 ? usual : staffed;
}

/** An area's name as it is stored. */
export function areaName(typed: string): string {
  return requireLine(typed, "the area").toLowerCase();
}
