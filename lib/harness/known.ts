import type { Driver } from "./driver.ts";

/** What a harness is and can do. Plain data, fit for `doctor` to show. */
export interface HarnessFacts {
  name: string;
  aliases: readonly string[];
  vendor?: string;
  /** Absent where the user names the program. */
  executable?: string;
  /** The npm package that installs it. */
  package?: string;
  /** Whether our tests run the real program. The others follow their documentation. */
  tested: boolean;
  /** Whether mode `plan` can be enforced. */
  readOnly: boolean;
  /** When a message reaches a running agent. */
  steering: "next-tool-call" | "end-of-turn" | "none";
  resumes: boolean;
  /** What it reports of its spending. */
  reports: "cost" | "tokens" | "nothing" | "unknown";
  mcp: boolean;
}

/** A harness and the means to run it. */
export interface Harness extends HarnessFacts {
  /** Loads the driver, which only a launch needs. */
  load(): Promise<Driver>;
  /** The arguments that open a session in the harness's own interface. */
  attachArgs?(sessionId: string): string[];
  /** The arguments that list its models, and how to read the ids from their output. */
  models?: { args: readonly string[]; parse(output: string): string[] };
}

const TESTED = { aliases: [], tested: true, readOnly: true, resumes: true, mcp: true };

const UNTESTED_ACP = {
  aliases: [],
  tested: false,
  readOnly: false,
  steering: "end-of-turn",
  resumes: true,
  reports: "unknown",
  mcp: true,
} as const;

const acp = (name: keyof typeof import("./acp/agents.ts").AGENTS) => async (): Promise<Driver> =>
  (await import("./acp/client.ts")).acpDriver(name);

const matches = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match.slice(1).join("/"));

/** The harnesses that come with Teamwork. */
export const BUILT_IN: readonly Harness[] = [
  {
    name: "command",
    aliases: [],
    tested: true,
    readOnly: false,
    steering: "none",
    resumes: false,
    reports: "nothing",
    mcp: false,
    load: async () => (await import("./command.ts")).commandDriver,
  },
  {
    ...TESTED,
    name: "claude",
    aliases: ["claude-code"],
    vendor: "Anthropic",
    executable: "claude",
    package: "@anthropic-ai/claude-code",
    steering: "next-tool-call",
    reports: "cost",
    load: async () => (await import("./claude.ts")).claudeDriver,
    attachArgs: (id) => [`--resume=${id}`],
  },
  {
    ...TESTED,
    name: "codex",
    aliases: ["codex-cli"],
    vendor: "OpenAI",
    executable: "codex",
    package: "@openai/codex",
    steering: "next-tool-call",
    reports: "tokens",
    load: async () => (await import("./codex.ts")).codexDriver,
    attachArgs: (id) => ["resume", id],
    models: {
      args: ["debug", "models"],
      parse: (output) =>
        (JSON.parse(output).models as { slug: string; visibility: string }[])
          .filter(({ visibility }) => visibility === "list").map(({ slug }) => slug),
    },
  },
  {
    ...TESTED,
    name: "pi",
    vendor: "Earendil",
    executable: "pi",
    package: "@earendil-works/pi-coding-agent",
    steering: "next-tool-call",
    reports: "cost",
    load: async () => (await import("./pi.ts")).piDriver,
    attachArgs: (id) => ["--session", id],
    models: { args: ["--list-models"], parse: (output) => matches(output, /^(\S+) +(\S+) +\d/gm) },
  },
  {
    ...TESTED,
    name: "gemini",
    aliases: ["gemini-cli"],
    vendor: "Google",
    executable: "gemini",
    package: "@google/gemini-cli",
    steering: "end-of-turn",
    reports: "tokens",
    load: acp("gemini"),
    attachArgs: (id) => [`--resume=${id}`],
    models: { args: ["models", "list"], parse: (output) => matches(output, /^(\S+) \(.*\)$/gm) },
  },
  {
    ...TESTED,
    name: "opencode",
    vendor: "Anomaly",
    executable: "opencode",
    package: "opencode-ai",
    steering: "next-tool-call",
    reports: "cost",
    load: acp("opencode"),
    attachArgs: (id) => [`--session=${id}`],
    models: { args: ["models"], parse: (output) => matches(output, /^(\S+\/\S+)$/gm) },
  },
  {
    ...TESTED,
    name: "copilot",
    aliases: ["copilot-cli", "github-copilot"],
    vendor: "GitHub",
    executable: "copilot",
    package: "@github/copilot",
    steering: "end-of-turn",
    reports: "tokens",
    load: acp("copilot"),
    attachArgs: (id) => [`--resume=${id}`],
  },
  {
    ...UNTESTED_ACP,
    name: "cursor",
    aliases: ["cursor-agent", "agent"],
    vendor: "Cursor",
    executable: "cursor-agent",
    load: acp("cursor"),
    attachArgs: (id) => ["--resume", id],
  },
  { ...UNTESTED_ACP, name: "droid", vendor: "Factory", executable: "droid", load: acp("droid") },
  {
    ...UNTESTED_ACP,
    name: "kimi",
    aliases: ["kimi-cli"],
    vendor: "Moonshot AI",
    executable: "kimi",
    load: acp("kimi"),
    attachArgs: (id) => ["--session", id],
  },
  {
    ...UNTESTED_ACP,
    name: "grok",
    vendor: "xAI",
    executable: "grok",
    load: acp("grok"),
    attachArgs: (id) => ["-r", id],
  },
  {
    ...UNTESTED_ACP,
    name: "antigravity",
    aliases: ["agy"],
    vendor: "Google",
    executable: "agy",
    load: acp("antigravity"),
    attachArgs: (id) => ["--conversation", id],
  },
  { ...UNTESTED_ACP, name: "acp", load: acp("acp") },
];
