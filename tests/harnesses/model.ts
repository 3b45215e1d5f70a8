/** A scripted model on loopback that all six agent CLIs can talk to. */
import { LLMock } from "@copilotkit/aimock";

export const USAGE_PER_CALL = { inputTokens: 100, outputTokens: 20 };

/** The model that each harness is set up to ask for, which is how a request tells who sent it. */
export const MODELS = {
  claude: "claude-sonnet-4-5",
  codex: "codex-mock",
  pi: "pi-mock",
  gemini: "gemini-2.5-flash",
  opencode: "opencode-mock",
  copilot: "gpt-4.1",
};

export interface ModelRequest {
  harness: string;
  model: string;
  /** The whole conversation, system prompt included. */
  text: string;
  /** What the user has said since the model last finished a turn. */
  prompt: string;
  /** How many tool calls the model has made since it last finished a turn. */
  step: number;
  /** The outputs of those calls. */
  results: string[];
  /** The names of the tools on offer. */
  tools: string[];
}

export type Reply =
  | { say: string }
  | { shell: string }
  /** Through the harness's own file tool. The path is absolute. */
  | { write: string; text: string }
  | { mcp: string; tool: string; args: object }
  | { tool: string; args: object }
  | { error: number };

export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

/** A script that gives these replies in order within each turn, and repeats the last. */
export const steps = (...replies: Reply[]): Script => ({ step }) => replies[Math.min(step, replies.length - 1)];

const TOOLS = {
  claude: {
    shell: (command) => ["Bash", { command }],
    write: (file_path, content) => ["Write", { file_path, content }],
    mcp: (server, tool) => `mcp__${server}__${tool}`,
  },
  codex: {
    shell: (cmd) => ["exec_command", { cmd, login: false, yield_time_ms: 30_000 }],
    write: (path, text) => {
      const lines = text.replace(/\n$/, "").replace(/^/gm, "+");
      const patch = `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch`;
      return ["exec_command", { cmd: `apply_patch <<'PATCH'\n${patch}\nPATCH\n`, login: false }];
    },
    mcp: (server, tool) => `mcp__${server}__${tool}`,
  },
  pi: {
    shell: (command) => ["bash", { command }],
    write: (path, content) => ["write", { path, content }],
    mcp: (server, tool) => `mcp__${server}__${tool}`,
  },
  gemini: {
    shell: (command) => ["run_shell_command", { command }],
    write: (file_path, content) => ["write_file", { file_path, content }],
    mcp: (server, tool) => `mcp_${server}_${tool}`,
  },
  opencode: {
    shell: (command) => ["bash", { command, description: "run" }],
    write: (filePath, content) => ["write", { filePath, content }],
    mcp: (server, tool) => `${server}_${tool}`,
  },
  copilot: {
    shell: (command) => ["bash", { command, description: "run" }],
    write: (path, file_text) => ["create", { path, file_text }],
    mcp: (server, tool) => `${server}-${tool}`,
  },
};

const ERRORS = {
  400: { type: "invalid_request_error", message: "The scripted model rejects this request" },
  401: { type: "authentication_error", message: "Invalid credentials" },
  429: { type: "rate_limit_error", message: "Rate limit exceeded" },
};

const textOf = ({ content }) => typeof content === "string" ? content : (content ?? []).map((p) => p.text).join("\n");

function describe({ model, messages, tools = [] }): ModelRequest {
  const turn = messages.slice(messages.findLastIndex((m) => m.role === "assistant" && !m.tool_calls?.length) + 1);
  return {
    harness: Object.keys(MODELS).find((name) => model.startsWith(MODELS[name])) ?? model,
    model,
    text: messages.map(textOf).join("\n"),
    prompt: turn.filter(({ role }) => role === "user").map(textOf).join("\n"),
    step: turn.flatMap((message) => message.tool_calls ?? []).length,
    results: turn.filter(({ role }) => role === "tool").map(textOf),
    tools: tools.map((tool) => tool.function?.name ?? tool.type),
  };
}

function respond(harness: string, reply: Reply) {
  if ("error" in reply) return { status: reply.error, error: ERRORS[reply.error] ?? { message: "Scripted error" } };
  const { inputTokens: input, outputTokens: output } = USAGE_PER_CALL;
  const usage = {
    ...{ prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    ...{ input_tokens: input, output_tokens: output },
    ...{ promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
  };
  if ("say" in reply) return { content: reply.say, usage };
  const tools = TOOLS[harness];
  const [name, args] = "shell" in reply
    ? tools.shell(reply.shell)
    : "write" in reply
    ? tools.write(reply.write, reply.text)
    : ["mcp" in reply ? tools.mcp(reply.mcp, reply.tool) : reply.tool, reply.args];
  return { toolCalls: [{ name, arguments: JSON.stringify(args) }], usage };
}

/** Starts the model. Requests that offer no tools, such as one for a session title, bypass the script. */
export async function startModel() {
  let script: Script = () => ({ say: "Done." });
  const requests: ModelRequest[] = [];
  const mock = new LLMock({ port: 0, host: "127.0.0.1", chunkSize: 10_000 });
  mock.addFixture({
    match: { predicate: () => true },
    response: async (body) => {
      const request = describe(body);
      if (request.tools.length === 0) return { content: "Untitled" };
      requests.push(request);
      return respond(request.harness, await script(request));
    },
  });
  await mock.start();
  // codex wants an MCP tool's server in a field of its own, which aimock cannot send, so this relay adds it.
  const relay = Deno.serve({ port: 0, hostname: "127.0.0.1", onListen() {} }, async (request) => {
    const headers = { "content-type": "application/json" };
    const body = request.body && await request.text();
    const answer = await fetch(mock.url + new URL(request.url).pathname, { method: request.method, headers, body });
    const text = (await answer.text()).replace(/"name":"(mcp__\w+?)__(\w+)"/g, '"namespace":"$1","name":"$2"');
    return new Response(text, {
      status: answer.status,
      headers: { "content-type": answer.headers.get("content-type") },
    });
  });
  return {
    url: mock.url,
    codexUrl: `http://127.0.0.1:${relay.addr.port}`,
    requests,
    script: (next: Script) => void (script = next),
    stop: () => Promise.all([mock.stop(), relay.shutdown()]),
  };
}
