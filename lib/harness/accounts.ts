import type { Env } from "../platform/host.ts";

/** The variables through which a harness is pointed at an account. */
export interface AccountVariables {
  /** Names the folder of its login, settings and sessions. */
  folder?: string;
  endpoint?: string;
  keys?: readonly string[];
}

const VARIABLES: Readonly<Record<string, AccountVariables>> = {
  claude: {
    folder: "CLAUDE_CONFIG_DIR",
    endpoint: "ANTHROPIC_BASE_URL",
    keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
  },
  codex: { folder: "CODEX_HOME", keys: ["CODEX_API_KEY", "OPENAI_API_KEY"] },
  pi: { folder: "PI_CODING_AGENT_DIR" },
  gemini: { folder: "GEMINI_CLI_HOME", endpoint: "GOOGLE_GEMINI_BASE_URL", keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"] },
  copilot: {
    folder: "COPILOT_HOME",
    endpoint: "COPILOT_PROVIDER_BASE_URL",
    keys: ["COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_BEARER_TOKEN"],
  },
};

/** What is known of how a harness finds its account. */
export function accountVariables(harness: string): AccountVariables {
  return VARIABLES[harness] ?? {};
}

/**
 * The environment with a profile's variables. If they name an account, the inherited keys and endpoint are left out:
 * a key would outrank the profile's login, or be sent to the profile's endpoint.
 */
export function withAccount(env: Env, harness: string, variables: Env): Env {
  const { folder, endpoint, keys = [] } = accountVariables(harness);
  const namesAccount = [folder, endpoint, ...keys].some((name) => name !== undefined && name in variables);
  const isKept = ([name]: [string, string]): boolean => !namesAccount || (name !== endpoint && !keys.includes(name));
  return { ...Object.fromEntries(Object.entries(env).filter(isKept)), ...variables };
}
