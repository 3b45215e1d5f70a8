import { isApproved } from "./approval.ts";
import type { Driver, Launch, Usage } from "./driver.ts";
import { type Ending, failure } from "./failure.ts";
import { toolEvent } from "./output.ts";
import { asPlainText, type Conversation, Run } from "./run.ts";
import { addUsage, usageSince } from "./usage.ts";

const PERMISSION_MODES = { plan: "dontAsk", edit: "acceptEdits", auto: "auto", bypass: "bypassPermissions" };
/** The user's own allow rules would widen any permission mode, so `plan` removes the other tools outright. */
const READING_TOOLS = "Read,Grep,Glob,WebSearch,WebFetch";

type Tokens = Partial<
  Record<"input_tokens" | "cache_read_input_tokens" | "cache_creation_input_tokens" | "output_tokens", number>
>;
type ModelUsage = Record<
  "inputTokens" | "cacheReadInputTokens" | "cacheCreationInputTokens" | "outputTokens" | "costUSD",
  number
>;
type Block = { type: "text"; text: string } | { type: "tool_use"; id: string; name: string; input: unknown };
type PermissionRequest = { subtype: string; tool_name: string; tool_use_id: string; input: { command?: string } };
interface Result {
  type: "result";
  is_error: boolean;
  subtype: string;
  result?: string;
  errors?: string[];
  api_error_status?: number | null;
  usage: Tokens;
  total_cost_usd: number;
  model_usage_since_last_result?: Record<string, ModelUsage>;
  permission_denials?: { tool_name: string; tool_use_id: string; tool_input: unknown }[];
}
type Message =
  | { type: "system"; subtype: "init"; session_id: string; tools: string[] }
  | { type: "system"; subtype: "api_retry"; error: string; error_status: number | null }
  | { type: "assistant"; message: { id: string; content: Block[]; usage: Tokens } }
  | { type: "user"; uuid: string; isReplay?: boolean }
  | { type: "control_request"; request_id: string; request: PermissionRequest }
  | { type: "rate_limit_event"; rate_limit_info: { status: string; resetsAt?: number } }
  | { type: "tool_progress" }
  | Result;

/** The command line for a run. Values are joined to their flags, so that none can pass for another flag. */
function claudeArgv(launch: Launch): string[] {
  const { mode, mcp } = launch;
  const commands = mode === "plan" ? [] : launch.allowedCommands ?? [];
  const allow = [
    // Rules have a syntax of their own, so any other command is approved when claude asks about it.
    ...commands.filter((command) => /^[\w./][\w ./=@-]*$/.test(command)).map((command) => `Bash(${command} *)`),
    ...(mcp ? [`mcp__${mcp.name}`] : []),
  ];
  const flags = {
    "permission-mode": PERMISSION_MODES[mode],
    "settings": JSON.stringify({ permissions: { allow } }),
    "tools": mode === "plan" && READING_TOOLS,
    "mcp-config": mcp &&
      JSON.stringify({ mcpServers: { [mcp.name]: { command: mcp.command, args: mcp.args, env: mcp.env } } }),
    "model": launch.model,
    "effort": launch.effort,
    "append-system-prompt": launch.rolePrompt,
    "resume": launch.resume,
  };
  return [
    "claude",
    ...launch.extraArgs ?? [],
    ...["--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json"],
    ...["--replay-user-messages", "--permission-prompt-tool=stdio"],
    ...Object.entries(flags).filter(([, value]) => value).map(([name, value]) => `--${name}=${value}`),
    ...(mode === "plan" ? ["--strict-mcp-config"] : (launch.writableDirs ?? []).map((dir) => `--add-dir=${dir}`)),
  ];
}

function tokensOf(usage: Tokens): Usage {
  const { input_tokens = 0, cache_read_input_tokens: read = 0, cache_creation_input_tokens: written = 0 } = usage;
  return { inputTokens: input_tokens + read + written, outputTokens: usage.output_tokens };
}

/** The run's spending after one more turn. */
function spentAfter(result: Result, before: Usage, prior?: Usage): Usage {
  const models = result.model_usage_since_last_result;
  if (!models) {
    // Older versions give the cost only as the session's running total.
    const cost = usageSince({ costMicroUsd: result.total_cost_usd * 1e6 }, prior);
    return { ...addUsage(before, tokensOf(result.usage)), ...cost };
  }
  return addUsage(
    before,
    ...Object.values(models).map((model) => ({
      inputTokens: model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens,
      outputTokens: model.outputTokens,
      costMicroUsd: model.costUSD * 1e6,
    })),
  );
}

class ClaudeConversation implements Conversation {
  readonly ending: Promise<Ending | undefined>;
  /** Our ids of the messages not yet echoed, by the uuid that each was sent under. */
  #unseen = new Map<string, string>();
  #denied = new Set<string>();
  #tools: string[] = [];
  /** Spending up to the last result, and each model call since. */
  #settled: Usage = {};
  #calls = new Map<string, Usage>();
  #resetsAt?: number;

  constructor(private readonly run: Run, private readonly launch: Launch) {
    this.#say(launch.prompt);
    this.ending = this.#listen();
  }

  send = (id: string, text: string): void => void this.#unseen.set(this.#say(text), id);

  interrupt = (): void => {
    this.run.writeJson({ type: "control_request", request_id: "stop", request: { subtype: "interrupt" } });
    this.run.closeInput();
  };

  #say(text: string): string {
    const uuid = crypto.randomUUID();
    this.run.writeJson({ type: "user", uuid, message: { role: "user", content: asPlainText(text) } });
    return uuid;
  }

  /** Reads until claude exits, not until its first result: background subagents report in later turns. */
  async #listen(): Promise<Ending | undefined> {
    let ending: Ending | undefined;
    for await (const message of this.run.messages<Message>()) {
      if (message.type === "result") ending = this.#endTurn(message);
      else this.#hear(message);
    }
    return ending;
  }

  #hear(message: Exclude<Message, Result>): void {
    const { run } = this;
    if (message.type === "system" && message.subtype === "init") {
      this.#tools = message.tools;
      run.setSession(message.session_id);
    } else if (message.type === "system" && message.subtype === "api_retry") {
      run.emit({ type: "retrying", reason: message.error, rateLimited: message.error_status === 429 });
    } else if (message.type === "assistant") {
      for (const block of message.message.content) this.#show(block);
      this.#calls.set(message.message.id, tokensOf(message.message.usage));
      run.setUsage(addUsage(this.#settled, ...this.#calls.values()));
    } else if (message.type === "user" && message.isReplay && this.#unseen.has(message.uuid)) {
      run.emit({ type: "delivered", id: this.#unseen.get(message.uuid)! });
      this.#unseen.delete(message.uuid);
    } else if (message.type === "control_request") {
      this.#decide(message.request_id, message.request);
    } else if (message.type === "rate_limit_event") {
      const { status, resetsAt } = message.rate_limit_info;
      this.#resetsAt = status === "rejected" && resetsAt ? resetsAt * 1000 : undefined;
    } else if (message.type === "tool_progress") {
      run.emit({ type: "log", text: "A tool is still running." });
    }
  }

  #show(block: Block): void {
    if (block.type === "text") this.run.emit({ type: "text", text: block.text });
    if (block.type !== "tool_use") return;
    this.run.emit(toolEvent("tool", block.name, block.input));
    if (this.launch.mode === "plan" && !this.#tools.includes(block.name)) this.#deny(block.id, block.name, block.input);
  }

  #deny(callId: string, name: string, input: unknown): void {
    if (!this.#denied.has(callId)) this.run.emit(toolEvent("denied", name, input));
    this.#denied.add(callId);
  }

  #decide(request_id: string, { subtype, tool_name, tool_use_id, input }: PermissionRequest): void {
    const reply = (response: object): void =>
      this.run.writeJson({ type: "control_response", response: { request_id, ...response } });
    if (subtype !== "can_use_tool") return reply({ subtype: "error", error: "Nobody is here to answer." });
    const { mode, allowedCommands = [] } = this.launch;
    if (mode !== "plan" && tool_name === "Bash" && isApproved(input.command ?? "", allowedCommands)) {
      return reply({ subtype: "success", response: { behavior: "allow", updatedInput: input } });
    }
    this.#deny(tool_use_id, tool_name, input);
    const message = `Not allowed in mode ${mode}, and nobody is here to approve it. ` +
      `Approved commands: ${JSON.stringify(allowedCommands)}`;
    reply({ subtype: "success", response: { behavior: "deny", message } });
  }

  #endTurn(result: Result): Ending {
    const { run } = this;
    for (const call of result.permission_denials ?? []) this.#deny(call.tool_use_id, call.tool_name, call.tool_input);
    this.#calls.clear();
    run.setUsage(this.#settled = spentAfter(result, this.#settled, this.launch.priorUsage));
    if (result.is_error || this.#unseen.size === 0) run.closeInput();
    if (!result.is_error) {
      run.answer(result.result ?? "");
      return { status: "completed" };
    }
    const ending = failure(result.result || result.errors?.join("\n") || result.subtype, result.api_error_status);
    return this.#resetsAt ? { ...ending, status: "rate-limited", resetsAt: this.#resetsAt } : ending;
  }
}

/** Drives Claude Code over its stream-json protocol. */
export const claudeDriver: Driver = async (launch, emit) => {
  const run = await Run.start(claudeArgv(launch), launch, emit);
  return run.session(new ClaudeConversation(run, launch));
};
