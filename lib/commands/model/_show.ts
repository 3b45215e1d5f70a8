import type { EffectiveModel } from "../../engine/settings.ts";

/** A role's or an agent's model as a table row. */
export function modelRow({ name, provider, model, source }: EffectiveModel & { name: string }): string[] {
  return [name, [provider, model].filter(Boolean).join("/") || "-", `(${source})`];
}
