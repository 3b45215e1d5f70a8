import type { Env } from "../platform/host.ts";
import { TREE_VARIABLE } from "../platform/process-table.ts";

const WITHHELD = [
  /^TEAMWORK_/,
  // Set when a hook runs us, or for a role's commits.
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|AUTHOR_.*|COMMITTER_.*)$/,
  /(^|_)API_?(KEY|TOKEN)(_|$)/,
  /^(ANTHROPIC|CLAUDE|OPENAI|AZURE_OPENAI|CODEX|GEMINI|COPILOT|CURSOR|OPENCODE|OPENROUTER|DEEPSEEK|OLLAMA)_/,
  /^(GH|GITHUB|GH_ENTERPRISE|GITHUB_ENTERPRISE|HF|HUGGING_FACE_HUB)_TOKEN$/,
  /^AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK)$/,
  /^GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_ACCESS_TOKEN)$/,
];

function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** What a check sees: no provider key and no agent's identity, a temporary folder of its own and a free `PORT`. */
export function checkEnvironment(env: Env, cwd: string, temporary: string): Env {
  const kept = Object.entries(env)
    .filter(([name]) => name === TREE_VARIABLE || !WITHHELD.some((pattern) => pattern.test(name.toUpperCase())));
  const own = { PWD: cwd, TMPDIR: temporary, TMP: temporary, TEMP: temporary, PORT: String(freePort()) };
  return { ...Object.fromEntries(kept), ...own };
}
