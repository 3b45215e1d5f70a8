import { dirname, normalize } from "pathe";
import { launchedRefusal } from "../engine/actor.ts";
import { Refusal } from "../engine/refusal.ts";
import { replaceFile } from "../platform/files.ts";
import type { Env } from "../platform/host.ts";
import { withLock } from "../platform/lock.ts";

/** The folder of this user's own settings, which hold for every project. Without a home there is none. */
export function userFolder(env: Env): string | undefined {
  const home = env.HOME || env.USERPROFILE;
  return home ? normalize(`${home}/.teamwork`) : undefined;
}

/** Replaces one of the user's settings files with what `change` gives. Only its owner can read it. */
export function changeUserFile<T>(env: Env, name: string, change: () => T): Promise<T> {
  if (env.TEAMWORK_AGENT) throw launchedRefusal("change the user's settings");
  const folder = userFolder(env);
  if (!folder) throw new Refusal("no-home", "there is no home folder for your settings", "Set HOME.");
  const path = `${folder}/${name}`;
  Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return withLock(`${folder}/settings.lock`, () => {
    const value = change();
    replaceFile(path, `${JSON.stringify(value, null, 2)}\n`, 0o600);
    return value;
  });
}
