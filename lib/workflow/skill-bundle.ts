import { resolve } from "pathe";
import { Refusal } from "../engine/refusal.ts";
import { exists, readText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { EMBEDDED_SKILL } from "./skill-embedded.ts";

/** The folder that `TEAMWORK_SKILL_DIR` puts in place of the embedded skill, if it is set. */
export function skillOverride(host: Host): string | undefined {
  if (!host.env.TEAMWORK_SKILL_DIR) return undefined;
  const folder = resolve(host.cwd, host.env.TEAMWORK_SKILL_DIR);
  if (exists(`${folder}/SKILL.md`)) return folder;
  throw new Refusal("no-skill", `TEAMWORK_SKILL_DIR is ${folder}, which has no SKILL.md`, "Correct it, or unset it.");
}

/** One file of the skill: the override's if it has one, else the embedded one. */
export function skillFile(host: Host, path: string): string | undefined {
  const override = skillOverride(host);
  return ((override && readText(`${override}/${path}`)) ?? EMBEDDED_SKILL.get(path))?.replaceAll("\r\n", "\n");
}

/** A file of `templates/`, with each `{{name}}` filled in. */
export function template(host: Host, name: string, values: Record<string, string> = {}): string {
  return skillFile(host, `templates/${name}`)!.replace(/\{\{(\w+)\}\}/g, (whole, key) => values[key] ?? whole);
}
