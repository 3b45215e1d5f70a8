type Variables = Readonly<Record<string, string>>;

/** Each agent host, the variable that names its model, and the other variables that give it away. */
const HOSTS: readonly { host: string; models: string[]; markers: string[] }[] = [
  { host: "pi", models: ["PI_MODEL"], markers: ["PI_SESSION_ID", "PI_PROVIDER"] },
  { host: "claude", models: ["ANTHROPIC_MODEL"], markers: ["CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT"] },
  { host: "opencode", models: ["OPENCODE_MODEL"], markers: ["OPENCODE_CONFIG", "OPENCODE_SESSION"] },
  { host: "codex", models: ["CODEX_MODEL", "OPENAI_MODEL"], markers: ["CODEX_HOME"] },
  { host: "cursor", models: ["CURSOR_MODEL"], markers: ["CURSOR_TRACE_ID"] },
  { host: "gemini", models: ["GEMINI_MODEL"], markers: ["GEMINI_CLI"] },
];

const DECIDING_ROLES = ["reviewer", "architect", "security-auditor", "ceo", "cto"];

function firstSet(env: Variables, names: readonly string[]): string | null {
  return names.map((name) => env[name]?.trim()).find(Boolean) ?? null;
}

/** The agent host that runs this command, or `unknown`. `TEAMWORK_AGENT_HOST` settles it. */
function detectHost(env: Variables): string {
  return firstSet(env, ["TEAMWORK_AGENT_HOST"])?.toLowerCase() ??
    HOSTS.find(({ models, markers }) => firstSet(env, [...markers, ...models]))?.host ?? "unknown";
}

/** Which model each role should get. */
export interface Routing {
  host: string;
  provider: string | null;
  strong: string | null;
  economy: string | null;
  assignments: Record<string, { provider: string | null; model: string | null; tier: "strong" | "economy" }>;
  notes: string[];
}

/** Gives deciding roles the strong model and the others the economy one. Every id comes from the environment. */
export function routeModels(env: Variables, roles: readonly string[]): Routing {
  const host = detectHost(env);
  const ownFirst = [...HOSTS.filter((known) => known.host === host), ...HOSTS].flatMap(({ models }) => models);
  const strong = firstSet(env, ["TEAMWORK_MODEL_STRONG", ...ownFirst]);
  const cheaper = firstSet(env, ["TEAMWORK_MODEL_ECONOMY"]);
  const models = { strong, economy: cheaper ?? strong };
  const provider = firstSet(env, ["TEAMWORK_MODEL_PROVIDER", ...host === "pi" ? ["PI_PROVIDER"] : []]);
  const assignments = Object.fromEntries(roles.map((role) => {
    const tier = DECIDING_ROLES.includes(role) ? "strong" as const : "economy" as const;
    return [role, { provider: models[tier] && provider, model: models[tier], tier }];
  }));
  const notes = [
    ...strong ? [] : ["The strong model is unset: set TEAMWORK_MODEL_STRONG."],
    ...cheaper ? [] : [`The economy model is ${strong ? "the strong one" : "unset"}: set TEAMWORK_MODEL_ECONOMY.`],
  ];
  return { host, provider, ...models, assignments, notes };
}
