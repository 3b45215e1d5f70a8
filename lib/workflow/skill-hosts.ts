import { resolve } from "pathe";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { exists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { homeFolder } from "../platform/user-folders.ts";

/** For each agent host, the folders that hold its `skills`: in the user's home, and in a project. */
export const SKILL_HOSTS = {
  agents: { user: ".agents", project: ".agents" },
  claude: { user: ".claude", project: ".claude" },
  codex: { user: ".codex", project: ".codex" },
  copilot: { user: ".copilot", project: ".github" },
  gemini: { user: ".gemini", project: ".gemini" },
  opencode: { user: ".config/opencode", project: ".opencode" },
  pi: { user: ".pi/agent", project: ".pi" },
} as const;

type SkillHost = keyof typeof SKILL_HOSTS;

const MOVED_BY: Partial<Record<SkillHost, string>> = {
  claude: "CLAUDE_CONFIG_DIR",
  codex: "CODEX_HOME",
  pi: "PI_CODING_AGENT_DIR",
};

function knownHost(name: string): SkillHost {
  if (Object.hasOwn(SKILL_HOSTS, name.toLowerCase())) return name.toLowerCase() as SkillHost;
  const hint = `Choose from ${Object.keys(SKILL_HOSTS).join(", ")}, or name a folder with --dest.`;
  throw new Refusal("unknown-host", `the skill folder of "${name}" is not known`, hint, EXIT.usage);
}

function userFolder({ env, cwd }: Host, name: SkillHost): string {
  const moved = env[MOVED_BY[name] ?? ""];
  if (moved) return resolve(cwd, moved);
  if (name === "opencode" && env.XDG_CONFIG_HOME) return resolve(cwd, env.XDG_CONFIG_HOME, name);
  const home = homeFolder(env);
  if (home) return resolve(cwd, home, SKILL_HOSTS[name].user);
  throw new Refusal("no-home", "HOME is not set", "Set it, or name a folder with --dest.");
}

/**
 * Where these hosts look for the skill, for the user or in one project. With no names, it is `.agents`, which
 * all but Claude Code read, and Claude Code's own if the user has it.
 */
export function skillFolders(host: Host, names: readonly string[] = [], project?: string): string[] {
  const usual = (): SkillHost[] => exists(userFolder(host, "claude")) ? ["agents", "claude"] : ["agents"];
  const folders = (names.length > 0 ? names.map(knownHost) : usual())
    .map((name) => project ? `${project}/${SKILL_HOSTS[name].project}` : userFolder(host, name));
  return [...new Set(folders)].map((folder) => `${folder}/skills/teamwork`);
}
