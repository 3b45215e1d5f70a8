import { isAbsolute, normalize } from "pathe";
import { Refusal } from "../engine/refusal.ts";
import type { Env } from "./host.ts";

/** The folder in which this user's worktrees are kept, away from every project. It may not exist yet. */
export function stateFolder(env: Env, os: typeof Deno.build.os = Deno.build.os): string {
  const below = (root: string | undefined, path: string): string | undefined => root && `${root}/${path}`;
  const usual = os === "windows" ? below(env.LOCALAPPDATA, "teamwork") : below(env.HOME, ".local/state/teamwork");
  const folder = [env.TEAMWORK_STATE_DIR, below(env.XDG_STATE_HOME, "teamwork"), usual]
    .find((path) => path && isAbsolute(path));
  if (folder) return normalize(folder);
  throw new Refusal("no-home", "there is no home folder for worktrees", "Set TEAMWORK_STATE_DIR to an absolute path.");
}

/** The user's home folder, if the environment names one. */
export function homeFolder(env: Env): string | undefined {
  return env.HOME || env.USERPROFILE || undefined;
}
