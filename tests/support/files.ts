import { relative, resolve } from "pathe";
import { unlessMissing } from "../../lib/platform/files.ts";

/** The full paths of the files and links at or under a path, sorted. */
export function filesUnder(path) {
  const stat = unlessMissing(() => Deno.lstatSync(path));
  if (!stat?.isDirectory) return stat ? [path] : [];
  return [...Deno.readDirSync(path)].flatMap(({ name }) => filesUnder(`${path}/${name}`)).sort();
}

/** What each file under a folder holds, by relative path, to show that something changed nothing. */
export function snapshot(folder) {
  const content = (path) =>
    Deno.lstatSync(path).isSymlink ? Deno.readLinkSync(path) : Deno.readFileSync(path).toBase64();
  return Object.fromEntries(filesUnder(folder).map((path) => [relative(folder, path), content(path)]));
}

/** The top of this checkout. */
export const ROOT = resolve(import.meta.dirname, "../..");
