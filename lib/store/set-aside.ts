import { dirname, extname } from "pathe";
import { exists } from "../platform/files.ts";
import type { TeamPaths } from "./layout.ts";

/** Moves a file of the team folder into `SetAside/`, under a name that is not taken, and returns its new path. */
export function setAside(paths: TeamPaths, file: string): string {
  const extension = extname(file);
  const numbered = (number: number): string =>
    `${paths.folder}/SetAside/${file.slice(0, -extension.length)}.${number}${extension}`;
  let number = 1;
  while (exists(numbered(number))) number++;
  Deno.mkdirSync(dirname(numbered(number)), { recursive: true });
  Deno.renameSync(`${paths.folder}/${file}`, numbered(number));
  return numbered(number);
}
