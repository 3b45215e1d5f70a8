import type { Env } from "../platform/host.ts";

/** What agent CLIs set for their own children. Settings and keys share some prefixes, so these are exact names. */
const PARENT_MARKERS = new Set([
  "AGENT",
  "AI_AGENT",
  "CLAUDECODE",
  "CLAUDE_CODE_ENTRYPOINT",
  "CLAUDE_CODE_SESSION_ID",
  "CODEX_CI",
  "CODEX_SANDBOX",
  "CODEX_SANDBOX_NETWORK_DISABLED",
  "CODEX_THREAD_ID",
  "COPILOT_AGENT_SESSION_ID",
  "COPILOT_CLI",
  "GEMINI_CLI",
  "OPENCODE",
  "OPENCODE_PID",
  "PI_CODING_AGENT",
  "PI_SESSION_ID",
]);

/** The environment without the marks of the agent that started us, which would pass for the new agent's own. */
export function withoutParentMarkers(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !PARENT_MARKERS.has(name)));
}
