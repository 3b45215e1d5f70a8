import type { Env } from "../../platform/host.ts";
import { userCommand } from "../command.ts";
import type { Launch, Usage } from "../driver.ts";
import { askHarness } from "../probe.ts";

/** What sets one ACP agent apart: how it starts, and how it is held to a mode beyond what the protocol offers. */
export interface AcpAgent {
  argv(launch: Launch, file: string): string[];
  env?(launch: Launch): Env;
  /** A file that the agent must be given; its path is passed to `argv`. */
  file?(launch: Launch): { name: string; text: string };
  /** The parts of a launch that `argv` and `env` see to. The others go through the protocol. */
  handles?: readonly ("model" | "effort" | "mcp")[];
  /** A prompt sent during a turn joins that turn. Most agents would cancel it instead. */
  steers?: boolean;
  /** Its own notices and errors arrive as if the model had said them, after `Info: `, `Warning: ` or `Error: `. */
  speaksNotices?: boolean;
  /** Its token counts cover every turn since the process began. */
  countsCumulatively?: boolean;
  /** Asks for the session's totals, for an agent whose replies count only the last model call. */
  totals?(sessionId: string, launch: Launch): Promise<Usage>;
}

const flag = (name: string, value?: string): string[] => value ? [`--${name}=${value}`] : [];
const writable = ({ mode, writableDirs = [] }: Launch): readonly string[] => mode === "plan" ? [] : writableDirs;

const plain = (program: string, ...args: string[]): AcpAgent => ({
  argv: ({ extraArgs = [] }) => [program, ...extraArgs, ...args],
});

const GEMINI_WRITING_TOOLS = ["write_file", "replace", "run_shell_command", "save_memory"];

function geminiPolicy({ mode, mcp }: Launch): string {
  const rules = [
    // Leaving its own plan mode would let gemini approve everything from then on.
    { toolName: ["enter_plan_mode", "exit_plan_mode", "ask_user"], decision: "deny", priority: 999 },
    ...(mcp ? [{ toolName: "*", mcpName: mcp.name, decision: "allow", priority: 998 }] : []),
    // Without a pattern the tools would vanish, and an attempt to use one would leave no trace.
    ...(mode === "plan" ? [{ toolName: GEMINI_WRITING_TOOLS, argsPattern: ".", decision: "deny", priority: 999 }] : []),
  ];
  const table = (rule: object): string =>
    ["[[rule]]", ...Object.entries(rule).map(([key, value]) => `${key} = ${JSON.stringify(value)}`), ""].join("\n");
  return rules.map(table).join("\n");
}

const gemini: AcpAgent = {
  handles: ["model"],
  file: (launch) => ({ name: "policy.toml", text: geminiPolicy(launch) }),
  argv: (launch, policy) => [
    "gemini",
    ...launch.extraArgs ?? [],
    "--acp",
    // gemini starts no MCP server in a folder that it does not trust.
    "--skip-trust",
    `--approval-mode=${launch.mode === "bypass" ? "yolo" : "default"}`,
    // The admin tier outranks the user's rules without replacing them, but a machine's own admin policy voids it.
    `--admin-policy=${policy}`,
    ...(launch.mode === "plan" ? [`--policy=${policy}`, `--allowed-mcp-server-names=${launch.mcp?.name ?? "-"}`] : []),
    ...flag("model", launch.model),
    ...writable(launch).flatMap((dir) => flag("include-directories", dir)),
  ],
};

function opencodeConfig(launch: Launch): object {
  const { mode, mcp } = launch;
  const allowing = (names: readonly string[]): object => Object.fromEntries(names.map((name) => [name, "allow"]));
  const tools = allowing(mcp ? [`${mcp.name}_*`] : []);
  const outside = { "*": "deny", ...allowing(writable(launch).map((dir) => `${dir}/*`)) };
  // These bind subagents too, whose questions would reach nobody, so no rule here says "ask".
  const everyAgent = mode === "bypass" ? { "*": "allow" } : {
    read: { "*.env": "deny", "*.env.*": "deny", "*.env.example": "allow" },
    external_directory: outside,
    doom_loop: "deny",
    ...(mode === "auto" ? {} : { bash: "deny" }),
  };
  const ours = mode === "plan"
    ? { "*": "deny", ...allowing(["read", "grep", "glob", "list", "webfetch", "websearch"]), ...tools }
    : { ...(mode === "edit" ? { bash: "ask" } : {}), ...tools, question: "deny" };
  const theirs = JSON.parse(launch.env.OPENCODE_CONFIG_CONTENT || "{}");
  return {
    ...theirs,
    permission: { ...theirs.permission, ...everyAgent },
    // An agent's own rules outrank all others, so only an agent of our making is sure to hold to the mode.
    default_agent: "teamwork",
    agent: { ...theirs.agent, teamwork: { mode: "primary", permission: ours } },
    experimental: { ...theirs.experimental, continue_loop_on_deny: true },
  };
}

const opencode: AcpAgent = {
  ...plain("opencode", "acp"),
  steers: true,
  async totals(sessionId, launch) {
    // The totals come first, so nothing depends on the rest of a long export.
    const head = /"cost": *([\d.e-]+),\s*"tokens": *(\{[^}]*\}\s*\})/.exec(
      await askHarness(["opencode", "export", sessionId], launch),
    );
    if (!head) throw new Error("`opencode export` gave no totals.");
    const { input, output, reasoning, cache } = JSON.parse(head[2]);
    const costMicroUsd = Math.round(Number(head[1]) * 1e6) || undefined;
    const inputTokens = input + cache.read + cache.write;
    return inputTokens ? { inputTokens, outputTokens: output + reasoning, costMicroUsd } : {};
  },
  env: (launch) => ({ OPENCODE_CONFIG_CONTENT: JSON.stringify(opencodeConfig(launch)) }),
};

const copilot: AcpAgent = {
  handles: ["model", "effort", "mcp"],
  speaksNotices: true,
  countsCumulatively: true,
  argv: (launch) => {
    const { mode, mcp } = launch;
    const servers = mcp && { [mcp.name]: { command: mcp.command, args: mcp.args, env: mcp.env, tools: ["*"] } };
    return [
      "copilot",
      ...launch.extraArgs ?? [],
      ...["--acp", "--no-auto-update", "--no-ask-user"],
      ...(mode === "plan" ? ["--deny-tool=write", "--deny-tool=shell"] : mode === "bypass" ? ["--allow-all"] : []),
      ...flag("model", launch.model),
      ...flag("reasoning-effort", launch.effort),
      ...flag("additional-mcp-config", servers && JSON.stringify({ mcpServers: servers })),
      ...flag("allow-tool", mcp?.name),
      ...writable(launch).flatMap((dir) => flag("add-dir", dir)),
    ];
  },
};

/** The agents that speak the Agent Client Protocol. */
export const AGENTS: Record<
  "gemini" | "opencode" | "copilot" | "cursor" | "droid" | "kimi" | "grok" | "antigravity" | "acp",
  AcpAgent
> = {
  gemini,
  opencode,
  copilot,
  cursor: plain("cursor-agent", "acp"),
  droid: plain("droid", "exec", "--output-format", "acp"),
  kimi: plain("kimi", "acp"),
  grok: plain("grok", "agent", "stdio"),
  antigravity: plain("agy", "acp"),
  acp: { argv: userCommand },
};
