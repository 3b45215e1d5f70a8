import { dirname } from "pathe";
import * as z from "zod/mini";
import { Refusal } from "../engine/refusal.ts";
import { pathInside } from "../platform/file-tree.ts";
import { exists, readText, replaceFile, unlessMissing } from "../platform/files.ts";
import { sha256 } from "../platform/sha256.ts";
import type { SkillFiles } from "./skill-source.ts";

/** Lists the files that we wrote in a folder, with their hashes. Nothing else there is ever deleted. */
const MANIFEST = ".teamwork-files.json";

/** One difference between an installed skill and its source. */
export interface SkillChange {
  path: string;
  action: "add" | "update" | "delete";
  /** Where the file goes first, if its text is not what we wrote. */
  backup: string | null;
}

/** What it takes to make one folder equal to the source. */
export interface Installation {
  folder: string;
  changes: SkillChange[];
  hashes: Record<string, string>;
}

function readManifest(folder: string): Record<string, string> {
  try {
    return z.record(z.string(), z.string()).parse(JSON.parse(readText(`${folder}/${MANIFEST}`) ?? "{}"));
  } catch {
    // With no proof of what we wrote, every file counts as the user's.
    return {};
  }
}

/** Whether a path is plainly in the folder: no `..`, and no link that would make us write or delete elsewhere. */
function isPlain(folder: string, path: string): boolean {
  return !/(^|[\\/])\.{0,2}([\\/]|$)/.test(path) && pathInside(folder, path) === path;
}

async function hashOf(path: string): Promise<string | undefined> {
  const bytes = unlessMissing(() => Deno.readFileSync(path));
  return bytes && await sha256(bytes);
}

/** Compares a folder with the source, and writes nothing. */
export async function planInstallation(folder: string, files: SkillFiles): Promise<Installation> {
  const hint = "Move it away, or choose another folder with --dest.";
  if (exists(folder) && !Deno.statSync(folder).isDirectory) {
    throw new Refusal("in-the-way", `${folder} is a file`, hint);
  }
  const written = readManifest(folder);
  const installation: Installation = { folder, changes: [], hashes: {} };
  for (const path of [...files.keys()].sort()) {
    const wanted = installation.hashes[path] = await sha256(files.get(path)!);
    const found = await hashOf(`${folder}/${path}`);
    if (found === wanted) continue;
    if (!isPlain(folder, path)) throw new Refusal("in-the-way", `${folder}/${path} lies behind a link`, hint);
    const backup = found && found !== written[path] ? `${path}.${found.slice(0, 8)}.bak` : null;
    installation.changes.push({ path, action: found ? "update" : "add", backup });
  }
  for (const [path, hash] of Object.entries(written)) {
    if (files.has(path) || !isPlain(folder, path) || await hashOf(`${folder}/${path}`) !== hash) continue;
    installation.changes.push({ path, action: "delete", backup: null });
  }
  return installation;
}

/** Carries out a plan. */
export function install({ folder, changes, hashes }: Installation, files: SkillFiles): void {
  for (const { path, action, backup } of changes) {
    const file = `${folder}/${path}`;
    if (backup) Deno.renameSync(file, `${folder}/${backup}`);
    if (action === "delete") {
      Deno.removeSync(file);
    } else {
      Deno.mkdirSync(dirname(file), { recursive: true });
      Deno.writeFileSync(file, files.get(path)!);
    }
  }
  const manifest = `${JSON.stringify(hashes, null, 2)}\n`;
  if (readText(`${folder}/${MANIFEST}`) !== manifest) replaceFile(`${folder}/${MANIFEST}`, manifest);
}
