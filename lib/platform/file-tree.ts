import { basename, dirname, normalize, relative } from "pathe";
import { unlessMissing } from "./files.ts";

/** Visits a path and all below it, without following links. `visit` returns false to pass over a folder's content. */
export function walk(root: string, path: string, visit: (path: string, info: Deno.FileInfo) => boolean | void): void {
  const info = unlessMissing(() => Deno.lstatSync(`${root}/${path}`));
  if (!info || visit(path, info) === false || !info.isDirectory) return;
  const entries = unlessMissing(() => [...Deno.readDirSync(`${root}/${path}`)]) ?? [];
  for (const { name } of entries) walk(root, path === "" ? name : `${path}/${name}`, visit);
}

/** Removes a file or folder if it is there, read-only folders included. */
export function removeTree(path: string): void {
  try {
    unlessMissing(() => Deno.removeSync(path, { recursive: true }));
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    if (Deno.lstatSync(path).isDirectory) {
      Deno.chmodSync(path, 0o700);
      walk(path, "", (below, info) => void (info.isDirectory && Deno.chmodSync(`${path}/${below}`, 0o700)));
    }
    Deno.removeSync(path, { recursive: true });
  }
}

/** Whether a path lies below a folder. Both are real, normalised paths. */
export function isBelow(folder: string, path: string): boolean {
  return path.startsWith(`${folder}/`);
}

/** The names of all that is directly in a folder, sorted; none if it does not exist. */
export function entryNames(folder: string): string[] {
  return (unlessMissing(() => [...Deno.readDirSync(folder)]) ?? []).map(({ name }) => name).sort();
}

/** Removes a file if it is there. */
export function removeFile(path: string): void {
  unlessMissing(() => Deno.removeSync(path));
}

/** Where a path under `root` really is, relative to it; `undefined` if a link on the way dangles or leads outside. */
export function pathInside(root: string, path: string): string | undefined {
  const full = `${root}/${path}`;
  if (!unlessMissing(() => Deno.lstatSync(full))) {
    const parent = dirname(path) === "." ? "" : pathInside(root, dirname(path));
    return parent === undefined ? undefined : normalize(`${parent || "."}/${basename(path)}`);
  }
  const real = unlessMissing(() => Deno.realPathSync(full));
  const inside = real && relative(Deno.realPathSync(root), real);
  return inside === undefined || /^(\.\.|\.git|[A-Za-z]:)(\/|$)/.test(inside) ? undefined : inside;
}

/** A path with every link followed, and with `/` between its parts on every system. */
export function realPath(path: string): string {
  return normalize(Deno.realPathSync(path));
}
