import { replaceFile } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { workspaceFolder } from "../../store/layout.ts";

/** A host in a new project under `scratch`, which can reach none of the user's teams, worktrees or git settings. */
export function scratchHost(host: Host, scratch: string, project: string): Host {
  const cwd = `${scratch}/${project}`;
  // The search for a project ends here, even if the temporary folder lies inside one.
  Deno.mkdirSync(`${workspaceFolder(cwd)}/Teams`, { recursive: true });
  replaceFile(`${scratch}/gitconfig`, "");
  const env = {
    ...Object.fromEntries(Object.entries(host.env).filter(([name]) => !/^(TEAMWORK|GIT)_/.test(name))),
    GIT_CONFIG_GLOBAL: `${scratch}/gitconfig`,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: scratch,
    TEAMWORK_STATE_DIR: `${scratch}/state`,
  };
  return { ...host, cwd, env };
}
