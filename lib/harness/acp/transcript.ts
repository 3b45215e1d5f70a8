import type { PromptResponse, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Launch, Usage } from "../driver.ts";
import { toolEvent } from "../output.ts";
import type { Run } from "../run.ts";
import { addUsage, usageSince } from "../usage.ts";
import type { AcpAgent } from "./agents.ts";
import { commandOf } from "./permission.ts";

const MAX_TEXT_LENGTH = 256 * 1024;
/** How agents word a call that their own rules stopped without asking us. */
const RULED_OUT = /denied (by|due to)|rule which prevents|unavailable tool|tool "[^"]*" not found/i;

/** Turns the updates of an ACP session into events. */
export class Transcript {
  /** Whether the agent has called a tool in the current turn. */ busy = false;
  /** What the agent has said since its last tool call. */ #text = "";
  #messageId?: string | null;
  /** An error notice, unless more was said after it. */
  #error?: string;
  #deniedLast = false;
  #calls = new Map<string, ToolCallUpdate>();
  #shown = new Set<string>();
  #denied = new Set<string>();

  constructor(private readonly run: Run, private readonly launch: Launch, private readonly agent: AcpAgent) {}

  add(update: SessionUpdate): void {
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      this.#hear(update.content.text, update.messageId);
    } else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      this.busy = true;
      this.#error = undefined;
      this.#track(this.complete(update));
    } else if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD" && update.cost.amount > 0) {
      const cost = usageSince({ costMicroUsd: update.cost.amount * 1e6 }, this.launch.priorUsage);
      this.run.setUsage({ ...this.run.usage, ...cost });
    }
  }

  /** An update holds only what changed; this adds what was known of the call before. */
  complete(update: ToolCallUpdate): ToolCallUpdate {
    const changes = Object.fromEntries(Object.entries(update).filter(([, value]) => value != null));
    const call = { ...this.#calls.get(update.toolCallId), ...changes, toolCallId: update.toolCallId };
    this.#calls.set(call.toolCallId, call);
    return call;
  }

  deny(call: ToolCallUpdate): void {
    this.#deniedLast = true;
    this.#once(this.#denied, "denied", call);
  }

  /** Closes the turn, and tells whether an error or a denied call was the last thing in it. */
  endTurn(reply?: PromptResponse): { error?: string; denied: boolean } {
    const { run } = this;
    const end = { error: this.#error, denied: this.#deniedLast };
    [this.busy, this.#error, this.#deniedLast] = [false, undefined, false];
    if (end.error) this.#text = this.#text.slice(0, -end.error.length);
    run.answer(this.#flush());
    const { inputTokens, outputTokens } = (reply as { usage?: Usage } | undefined)?.usage ?? {};
    if (inputTokens !== undefined && !this.agent.totals) {
      const tokens = { inputTokens, outputTokens };
      run.setUsage(this.agent.countsCumulatively ? { ...run.usage, ...tokens } : addUsage(run.usage, tokens));
    }
    return end;
  }

  #hear(text: string, messageId?: string | null): void {
    const notice = this.agent.speaksNotices ? /^(Info|Warning|Error): /.exec(text)?.[1] : undefined;
    if (notice === "Info" || notice === "Warning") return this.run.emit({ type: "log", text });
    this.#error = notice && text;
    this.#deniedLast = false;
    this.#text += (this.#text && messageId !== this.#messageId ? "\n\n" : "") + text;
    this.#messageId = messageId;
    if (this.#text.length > 2 * MAX_TEXT_LENGTH) this.#text = this.#text.slice(-MAX_TEXT_LENGTH);
  }

  #flush(): string {
    const text = this.#text;
    this.#text = "";
    if (text.trim()) this.run.emit({ type: "text", text });
    return text;
  }

  #once(seen: Set<string>, type: "tool" | "denied", call: ToolCallUpdate): void {
    if (!seen.has(call.toolCallId)) this.run.emit(toolEvent(type, call.name ?? call.kind ?? "other", commandOf(call)));
    seen.add(call.toolCallId);
  }

  #track(call: ToolCallUpdate): void {
    this.#flush();
    // A pending call may not have its arguments yet.
    if (call.status !== "pending" || call.title?.includes(" ")) this.#once(this.#shown, "tool", call);
    if (
      call.status === "failed" && RULED_OUT.test(JSON.stringify([call.content, call.rawOutput]).replaceAll("\\", ""))
    ) {
      this.deny(call);
    }
    if (call.status === "failed" || call.status === "completed") this.#calls.delete(call.toolCallId);
  }
}
