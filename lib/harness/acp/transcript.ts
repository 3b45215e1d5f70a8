import type { PromptResponse, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Launch, Usage } from "../driver.ts";
import { toolEvent } from "../output.ts";
import { addUsage, type Run } from "../run.ts";
import { commandOf } from "./permission.ts";

const MAX_TEXT_LENGTH = 256 * 1024;
/** How agents word a call that their own rules stopped without asking us. */
const RULED_OUT = /denied (by|due to)|rule which prevents|unavailable tool|tool "[^"]*" not found/i;

/** Turns the updates of an ACP session into events. */
export class Transcript {
  /** Whether the agent has begun the current turn. */
  busy = false;
  /** What the agent has said since its last tool call. */
  #text = "";
  #calls = new Map<string, ToolCallUpdate>();
  #shown = new Set<string>();
  #denied = new Set<string>();

  constructor(private readonly run: Run, private readonly launch: Launch) {}

  add(update: SessionUpdate): void {
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      this.#text += update.content.text;
      if (this.#text.length > 2 * MAX_TEXT_LENGTH) this.#text = this.#text.slice(-MAX_TEXT_LENGTH);
    } else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      this.busy = true;
      this.#track(this.complete(update));
    } else if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD" && update.cost.amount > 0) {
      const total = Math.round(update.cost.amount * 1e6);
      const prior = this.launch.priorUsage?.costMicroUsd ?? 0;
      this.run.setUsage({ ...this.run.usage, costMicroUsd: Math.max(0, total - prior) });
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
    this.#once(this.#denied, "denied", call);
  }

  endTurn(reply?: PromptResponse): void {
    this.busy = false;
    this.run.answer(this.#flush());
    const { inputTokens, outputTokens } = (reply as { usage?: Usage } | undefined)?.usage ?? {};
    if (inputTokens !== undefined) this.run.setUsage(addUsage(this.run.usage, { inputTokens, outputTokens }));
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
