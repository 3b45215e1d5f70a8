/** A small ACP agent, of the kind that a user might name. It asks to run its prompt as a command. */
import * as acp from "@agentclientprotocol/sdk";

console.log("A banner that is not JSON");
acp.agent({ name: "small" })
  .onRequest("initialize", () => ({ protocolVersion: acp.PROTOCOL_VERSION }))
  .onRequest("session/new", () => ({ sessionId: "only" }))
  .onRequest("session/prompt", async ({ params: { sessionId, prompt: [{ text }] }, client }) => {
    if (text === "crash") {
      console.error("Out of memory");
      Deno.exit(9);
    }
    const { outcome } = await client.request("session/request_permission", {
      sessionId,
      toolCall: { toolCallId: crypto.randomUUID(), kind: "execute", title: text },
      options: ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, name: kind, optionId: kind })),
    });
    if (outcome.optionId !== "reject_once") {
      const content = { type: "text", text: outcome.optionId };
      await client.notify("session/update", { sessionId, update: { sessionUpdate: "agent_message_chunk", content } });
    }
    return { stopReason: "end_turn" };
  })
  .connect(acp.ndJsonStream(Deno.stdout.writable, Deno.stdin.readable));
