import type { Driver, Launch, Session } from "./driver.ts";
import { type Ending, failure } from "./failure.ts";
import { toolEvent } from "./output.ts";
import { asPlainText, type Conversation, Run, withFile } from "./run.ts";
import { addUsage } from "./usage.ts";

const READING_TOOLS = ["read", "grep", "find", "ls"];
const DIALOGS = ["select", "confirm", "input", "editor"];

interface ChatMessage {
  role: string;
  content: string | { type: string; text?: string }[];
  stopReason?: string;
  errorMessage?: string;
  usage: { input: number; output: number; cacheRead: number; cacheWrite: number; cost: { total: number } };
}
type Response = {
  type: "response";
  command: string;
  success: boolean;
  error?: string;
  data?: { sessionId?: string; disposition?: string };
};
type Message =
  | Response
  | { type: "message_end"; message: ChatMessage }
  | { type: "tool_execution_start"; toolName: string; args: unknown }
  | { type: "auto_retry_start"; errorMessage: string }
  | { type: "extension_ui_request"; id: string; method: string; title?: string }
  | { type: "agent_settled" };

/** The command line for a run. pi has no approvals, so its three writing modes are alike. */
function piArgv(launch: Launch, extension?: string): string[] {
  // Naming any MCP tool is what hides those of the user's other servers.
  const reading = [...READING_TOOLS, `mcp__${launch.mcp?.name ?? ""}__*`].join(",");
  const flags = {
    "--mode": "rpc",
    "--tools": launch.mode === "plan" ? reading : undefined,
    "--model": launch.model,
    "--thinking": launch.effort,
    // The line break keeps pi from taking the text for a file name or a flag.
    "--append-system-prompt": launch.rolePrompt && `\n${launch.rolePrompt}`,
    "--session": launch.resume,
    "--extension": extension,
  };
  const args = Object.entries(flags).flatMap(([flag, value]) => value ? [flag, value] : []);
  return ["pi", ...launch.extraArgs ?? [], ...args];
}

const textOf = ({ content }: ChatMessage): string =>
  typeof content === "string" ? content : content.map((part) => part.type === "text" ? part.text : "").join("");

class PiConversation implements Conversation {
  readonly ending: Promise<Ending | undefined>;
  #end = Promise.withResolvers<Ending | undefined>();
  /** Messages that the model has not been given yet. pi echoes only their text. */
  #unseen: { id: string; text: string; sent: boolean }[] = [];
  #running = false;
  #last?: ChatMessage;

  constructor(private readonly run: Run, private readonly launch: Launch) {
    this.ending = this.#end.promise;
    run.writeJson({ type: "get_state" });
    this.#listen().then(() => this.#end.resolve(undefined), this.#end.reject);
  }

  send = (id: string, text: string): void => {
    this.#unseen.push({ id, text: asPlainText(text), sent: false });
    if (this.#running) this.#steer();
  };

  #steer(): void {
    for (const message of this.#unseen.filter(({ sent }) => !sent)) {
      message.sent = true;
      this.run.writeJson({ type: "prompt", message: message.text, streamingBehavior: "steer" });
    }
  }

  async #listen(): Promise<void> {
    const { run } = this;
    for await (const message of run.messages<Message>()) {
      if (message.type === "response") this.#proceed(message);
      else if (message.type === "message_end") this.#hear(message.message);
      else if (message.type === "agent_settled") this.#settle();
      else if (message.type === "tool_execution_start") {
        const { toolName, args } = message;
        const offered = READING_TOOLS.includes(toolName) || toolName.startsWith(`mcp__${this.launch.mcp?.name}__`);
        run.emit(toolEvent(this.launch.mode === "plan" && !offered ? "denied" : "tool", toolName, args));
      } else if (message.type === "auto_retry_start") {
        const reason = message.errorMessage;
        run.emit({ type: "retrying", reason, rateLimited: failure(reason).status === "rate-limited" });
      } else if (message.type === "extension_ui_request" && DIALOGS.includes(message.method)) {
        run.emit(toolEvent("denied", message.method, message.title));
        run.writeJson({ type: "extension_ui_response", id: message.id, cancelled: true });
      }
    }
  }

  #proceed({ command, success, error, data }: Response): void {
    if (!success) return this.#end.resolve(failure(error ?? `pi refused ${command}.`));
    if (data?.disposition === "handled") {
      return this.#end.resolve({ status: "failed", error: "A pi extension took the prompt before the model saw it." });
    }
    if (command !== "get_state") return;
    this.run.setSession(data!.sessionId!);
    this.run.writeJson({ type: "prompt", message: asPlainText(this.launch.prompt) });
  }

  #hear(message: ChatMessage): void {
    const { run } = this;
    if (message.role === "user") {
      const index = this.#unseen.findIndex(({ text, sent }) => sent && textOf(message).includes(text.trim()));
      if (index >= 0) run.emit({ type: "delivered", id: this.#unseen.splice(index, 1)[0].id });
      this.#running = true;
      this.#steer();
    } else if (message.role === "assistant") {
      this.#last = message;
      const text = textOf(message);
      if (text) run.emit({ type: "text", text });
      if (message.stopReason === "stop" || message.stopReason === "length") run.answer(text);
      const { input, output, cacheRead, cacheWrite, cost } = message.usage;
      // A model with no price on record shows a cost of 0, which means unknown.
      const costMicroUsd = cost.total * 1e6 || undefined;
      const inputTokens = input + cacheRead + cacheWrite;
      run.setUsage(addUsage(run.usage, { inputTokens, outputTokens: output, costMicroUsd }));
    }
  }

  #settle(): void {
    this.#running = false;
    const { stopReason, errorMessage } = this.#last ?? { stopReason: "aborted" };
    if (stopReason === "error" || stopReason === "aborted") {
      this.#end.resolve(failure(errorMessage ?? "pi gave up on the turn."));
    } else if (this.#unseen.length === 0) this.#end.resolve({ status: "completed" });
    // Otherwise a message came in as the turn closed, and pi starts another for it.
  }
}

/** Drives pi over its RPC mode. */
export const piDriver: Driver = (launch, emit) => {
  const start = async (extension?: string): Promise<Session> => {
    const run = await Run.start(piArgv(launch, extension), launch, emit);
    return run.session(new PiConversation(run, launch));
  };
  if (!launch.mcp) return start();
  // An extension is the only way to add an MCP server for one run.
  const { name, ...server } = launch.mcp;
  const registration = [name, { ...server, exposure: "direct" }].map((value) => JSON.stringify(value)).join(", ");
  return withFile(launch, "mcp.js", `export default (pi) => { pi.registerMcpServer(${registration}); };\n`, start);
};
