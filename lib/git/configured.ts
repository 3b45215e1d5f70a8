import { dirname } from "pathe";
import type { Env } from "../platform/host.ts";
import { Git } from "./git.ts";

/** The same git with more configuration, for its own calls only. */
export function configured(git: Git, settings: Record<string, string>): Git {
  const env = { ...git.env };
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of Object.entries(settings)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return new Git(git.cwd, { ...env, GIT_CONFIG_COUNT: String(count) });
}

/** Git for looking after one checkout: it runs no hook, and never falls through to a repository further up. */
export function gitAt(path: string, env: Env): Git {
  return configured(new Git(path, { ...env, GIT_CEILING_DIRECTORIES: dirname(path) }), {
    "core.hooksPath": "/dev/null",
    "core.sparseCheckout": "false",
    "core.fsmonitor": "false",
    "core.ignoreStat": "false",
    "core.trustCtime": "true",
    "core.checkStat": "default",
    "core.splitIndex": "false",
    "submodule.recurse": "false",
  });
}
