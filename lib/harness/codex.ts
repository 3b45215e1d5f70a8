import { isApproved, unwrapShell } from "./approval.ts";
import type { Driver, Launch, Usage } from "./driver.ts";
import { type Ending, failure } from "./failure.ts";
import { toolEvent } from "./output.ts";
import { type Conversation, Run } from "./run.ts";
import { usageSince } from "./usage.ts";

const SANDBOXES = { plan: undefined, edit: "workspace-write", auto: "workspace-write", bypass: "danger-full-access" };
/**
 * In codex's own `read-only` sandbox, a command that the user once approved for good runs outside and can write.
 * Nothing leaves a sandbox that hides a path, so this one hides a path that nobody has.
 */
const READ_ONLY = {
  "default_permissions": "teamwork-plan",
  "permissions.teamwork-plan": { filesystem: { ":root": "read", "~/.teamwork-hidden": "deny" } },
};
const TOOL_ITEMS = ["commandExecution", "fileChange", "mcpToolCall"];
const SANDBOX_DENIAL = /read-only file system|operation not permitted/i;

type TurnError = {
  message: string;
  additionalDetails?: string | null;
  codexErrorInfo?: string | Record<string, { httpStatusCode?: number | null }> | null;
};
type Window = { usedPercent: number; resetsAt: number | null } | null;
type Item =
  | { type: "userMessage"; clientId: string | null }
  | { type: "agentMessage"; text: string }
  | { type: "commandExecution"; command: string; status: string; aggregatedOutput: string | null }
  | { type: "fileChange"; status: string; changes: { path: string }[] }
  | { type: "mcpToolCall"; server: string; tool: string; arguments: unknown }
  | { type: "reasoning" };
type Notice =
  & { params: { threadId?: string } }
  & (
    | { method: "item/started" | "item/completed"; params: { item: Item } }
    | { method: "turn/started"; params: { turn: { id: string } } }
    | { method: "turn/completed"; params: { turn: { status: string; error: TurnError | null } } }
    | { method: "thread/tokenUsage/updated"; params: { tokenUsage: { total: Usage; last: Usage } } }
    | { method: "account/rateLimits/updated"; params: { rateLimits: { primary: Window; secondary: Window } } }
    | { method: "error"; params: { error: TurnError; willRetry: boolean } }
    | { method: "warning"; params: { message: string } }
  );
type Question = { id: number | string; method: string; params: { command?: string | null; reason?: string | null } };
type Reply = { id: string; method?: undefined; result?: { thread?: { id: string } }; error?: { message: string } };

/** The settings of `thread/start` and `thread/resume`. */
function threadSettings({ mode, mcp, writableDirs, model, rolePrompt }: Launch): object {
  const sandboxed = SANDBOXES[mode] === "workspace-write";
  return {
    // No `cwd`: given one, codex would record the folder as trusted in the user's config.toml.
    sandbox: SANDBOXES[mode],
    // We answer each request at once. Only an approved command may leave the sandbox, as to reach the network.
    approvalPolicy: mode === "bypass" ? "never" : "on-request",
    approvalsReviewer: "user",
    model,
    developerInstructions: rolePrompt,
    config: {
      ...(mode === "plan" && READ_ONLY),
      ...(sandboxed && writableDirs?.length ? { "sandbox_workspace_write.writable_roots": writableDirs } : {}),
      ...(mcp && {
        [`mcp_servers.${mcp.name}`]: {
          command: mcp.command,
          args: mcp.args,
          env: mcp.env,
          required: true,
          default_tools_approval_mode: "approve",
        },
      }),
    },
  };
}

function endingOf({ message, additionalDetails, codexErrorInfo: info }: TurnError): Ending {
  const status = typeof info === "string" ? undefined : Object.values(info ?? {})[0]?.httpStatusCode;
  const error = additionalDetails ? `${message} ${additionalDetails}` : message;
  const kind = typeof info === "string" ? info : Object.keys(info ?? {})[0] ?? "";
  if (/^(usage|rate)Limit/.test(kind)) return { status: "rate-limited", error };
  const outage = /^(unauthorized|serverOverloaded|internalServerError)$/.test(kind) ||
    (/ConnectionFailed|Disconnected/.test(kind) && !status);
  return outage ? { status: "unavailable", error } : failure(error, status);
}

class CodexConversation implements Conversation {
  readonly ending: Promise<Ending | undefined>;
  #end = Promise.withResolvers<Ending | undefined>();
  #threadId?: string;
  #turnId?: string;
  /** Messages that the model has not been given yet, by id. */
  #unseen = new Map<string, string>();
  /** Those that the current turn has been offered. */
  #offered = new Set<string>();
  #lastText = "";
  /** The thread's token totals before this run. */
  #baseline?: Usage;
  #resetsAt?: number;

  constructor(private readonly run: Run, private readonly launch: Launch) {
    this.ending = this.#end.promise;
    this.#request("initialize", { clientInfo: { name: "teamwork", version: "1" } });
    this.#listen().then(() => this.#end.resolve(undefined), this.#end.reject);
  }

  send = (id: string, text: string): void => {
    this.#unseen.set(id, text);
    this.#steer();
  };

  /** The method serves as the id: no reply needs to be told from another of its kind. */
  #request(method: string, params: object, id = method): void {
    this.run.writeJson({ id, method, params });
  }

  #startTurn(text: string, clientUserMessageId?: string): void {
    const { cwd, effort } = this.launch;
    this.#offered = new Set(clientUserMessageId === undefined ? [] : [clientUserMessageId]);
    const input = [{ type: "text", text }];
    this.#request("turn/start", { threadId: this.#threadId, input, clientUserMessageId, cwd, effort });
  }

  #steer(): void {
    if (!this.#turnId) return;
    for (const [id, text] of this.#unseen) {
      if (this.#offered.has(id)) continue;
      this.#offered.add(id);
      const target = { threadId: this.#threadId, expectedTurnId: this.#turnId, clientUserMessageId: id };
      this.#request("turn/steer", { ...target, input: [{ type: "text", text }] }, `turn/steer ${id}`);
    }
  }

  async #listen(): Promise<void> {
    for await (const message of this.run.messages<Notice | Question | Reply>()) {
      if (message.method === undefined) this.#proceed(message);
      else if ("id" in message) this.#decide(message);
      // Subagents have threads of their own, whose turns are not ours.
      else if ((message.params?.threadId ?? this.#threadId) === this.#threadId) this.#hear(message);
    }
  }

  #proceed({ id, result, error }: Reply): void {
    const { resume, prompt } = this.launch;
    // A steer that came too late stays unseen, and so opens the next turn.
    if (id.startsWith("turn/steer")) return;
    if (error) return this.#end.resolve(failure(error.message));
    if (id === "initialize") {
      this.run.writeJson({ method: "initialized" });
      const settings = threadSettings(this.launch);
      if (resume) this.#request("thread/resume", { ...settings, threadId: resume, excludeTurns: true });
      else this.#request("thread/start", settings);
    } else if (result?.thread) {
      this.run.setSession(this.#threadId = result.thread.id);
      this.#startTurn(prompt);
    }
  }

  #decide({ id, method, params }: Question): void {
    const { run, launch } = this;
    if (method === "item/commandExecution/requestApproval") {
      const command = unwrapShell(params.command ?? "");
      const approved = launch.mode !== "plan" && isApproved(command, launch.allowedCommands ?? []);
      run.writeJson({ id, result: { decision: approved ? "accept" : "decline" } });
    } else if (method === "item/fileChange/requestApproval") {
      run.writeJson({ id, result: { decision: "decline" } });
    } else {
      run.emit(toolEvent("denied", method, params.reason ?? params));
      run.writeJson({ id, error: { code: -32601, message: "Nobody is here to answer." } });
    }
  }

  #hear({ method, params }: Notice): void {
    const { run } = this;
    if (method === "turn/started") {
      this.#turnId = params.turn.id;
      this.#steer();
    } else if (method === "item/started" || method === "item/completed") {
      this.#show(params.item, method === "item/completed");
    } else if (method === "thread/tokenUsage/updated") {
      const { total, last } = params.tokenUsage;
      // Outside a turn, this is the total that a resumed thread starts from.
      if (!this.#turnId && !this.#baseline) return void (this.#baseline = total);
      run.setUsage(usageSince(total, this.#baseline ??= usageSince(total, last)));
    } else if (method === "account/rateLimits/updated") {
      const { primary, secondary } = params.rateLimits;
      const ends = [primary, secondary].map((window) => window && window.usedPercent >= 100 && window.resetsAt || 0);
      this.#resetsAt = Math.max(...ends) * 1000 || undefined;
    } else if (method === "error" && params.willRetry) {
      const { status, error = "" } = endingOf(params.error);
      run.emit({ type: "retrying", reason: error, rateLimited: status === "rate-limited" });
    } else if (method === "warning") {
      run.emit({ type: "log", text: params.message });
    } else if (method === "turn/completed") {
      this.#endTurn(params.turn.status, params.turn.error);
    }
  }

  #show(item: Item, completed: boolean): void {
    const { emit } = this.run;
    // Words before a tool call are commentary, not an answer.
    if (!completed && TOOL_ITEMS.includes(item.type)) this.#lastText = "";
    if (item.type === "userMessage" && item.clientId !== null && this.#unseen.delete(item.clientId)) {
      this.#keepAnswer();
      emit({ type: "delivered", id: item.clientId });
    } else if (item.type === "agentMessage" && completed) {
      emit({ type: "text", text: this.#lastText = item.text });
    } else if (item.type === "commandExecution") {
      const blocked = item.status === "declined" ||
        (item.status === "failed" && this.launch.mode !== "bypass" && SANDBOX_DENIAL.test(item.aggregatedOutput ?? ""));
      if (!completed || blocked) emit(toolEvent(completed ? "denied" : "tool", "shell", unwrapShell(item.command)));
    } else if (item.type === "fileChange" && (!completed || item.status === "declined")) {
      emit(toolEvent(completed ? "denied" : "tool", "edit", item.changes.map(({ path }) => path).join(", ")));
    } else if (item.type === "mcpToolCall" && !completed) {
      emit(toolEvent("tool", `mcp__${item.server}__${item.tool}`, item.arguments));
    }
  }

  #keepAnswer(): void {
    this.run.answer(this.#lastText);
    this.#lastText = "";
  }

  #endTurn(status: string, error: TurnError | null): void {
    this.#turnId = undefined;
    this.#keepAnswer();
    if (status !== "completed") {
      const ending = endingOf(error ?? { message: `The turn was ${status}.` });
      return this.#end.resolve(ending.status === "rate-limited" ? { ...ending, resetsAt: this.#resetsAt } : ending);
    }
    const [next] = this.#unseen;
    if (next) this.#startTurn(next[1], next[0]);
    else this.#end.resolve({ status: "completed" });
  }
}

/** Drives Codex through `codex app-server`, the only way in that lets a running turn be steered. */
export const codexDriver: Driver = async (launch, emit) => {
  const run = await Run.start(["codex", ...launch.extraArgs ?? [], "app-server"], launch, emit);
  return run.session(new CodexConversation(run, launch));
};
