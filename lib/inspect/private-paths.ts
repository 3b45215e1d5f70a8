const LOCAL_CONFIG = [
  /(^|\/)\.env(?!rc$)(?![^/]{0,60}\.(example|sample|template|dist|defaults|schema)\b)([._-][^/]{0,60})?$/,
  /(^|\/)(\.netrc|_netrc|\.pypirc|\.pgpass|\.git-credentials|\.credentials\.json|\.claude\.json)$/,
  /(^|\/)\.(bash|zsh|python|psql|mysql|node_repl)_history$/,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)$/,
  /(^|\/)(\.aws\/(credentials|config)|\.kube\/config|\.docker\/config\.json|\.config\/(gcloud\/|gh\/hosts\.yml))/,
  /(^|\/)\.(pi\/agent|claude|codex|gemini|cursor|copilot)\/(auth\.json|oauth_creds\.json|history\.jsonl|sessions\/|projects\/)/,
  /\.(p12|pfx|keystore|jks)$/,
];

// These often hold nothing private: a certificate, a registry's address, a translation. Their text decides.
const MAYBE_LOCAL_CONFIG = /(^|\/)(\.npmrc|\.envrc|auth\.json|credentials(\.json)?|settings\.local\.json)$|\.pem$/;

const LOCAL_STATE =
  /^(\.pi|dist|build|target)\/|(^|\/)(node_modules|\.?venv|__pycache__|\.(pytest_|mypy_|ruff_)?cache|\.tox|Scratch)\/|(^|\/)\.DS_Store$|(\.sw[op]|\.orig|\.pyc|~)$/;

/** The rule that a tracked file breaks by its path alone, if any. */
export function privatePath(path: string): { rule: string; severity: "critical" | "high" } | undefined {
  if (LOCAL_CONFIG.some((pattern) => pattern.test(path))) return { rule: "local-config", severity: "critical" };
  if (MAYBE_LOCAL_CONFIG.test(path)) return { rule: "local-config", severity: "high" };
  if (LOCAL_STATE.test(path)) return { rule: "local-state", severity: "high" };
}
