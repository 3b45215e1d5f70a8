import assert from "node:assert/strict";
import { join } from "pathe";
import { shellQuote } from "../../lib/platform/process.ts";
import { run } from "./support.ts";

const command = [Deno.execPath(), "run", "-A", "--quiet", join(import.meta.dirname, "acp-agent.ts")]
  .map((word) => shellQuote(word)).join(" ");
const ask = (options) => run("acp", { command, env: Deno.env.toObject(), allowedCommands: ["make"], ...options });

Deno.test("a user's own ACP agent works, and is never given a lasting approval", async () => {
  const { status, message, sessionId, usage, events } = await ask({ prompt: "make" });
  assert.deepEqual([status, message, sessionId, usage], ["completed", "allow_once", "only", {}]);
  assert.ok(events("log").some(({ text }) => text.includes("banner")));
});

Deno.test("an agent that stops at every denial fails in the end", async () => {
  const { status, events } = await ask({ prompt: "rm x" });
  assert.equal(status, "failed");
  assert.deepEqual(events("denied")[0], { type: "denied", name: "execute", summary: "rm x" });
});

Deno.test("a crash is reported with the agent's last words", async () => {
  const { status, error } = await ask({ prompt: "crash" });
  assert.deepEqual([status, error], ["failed", "Out of memory"]);
});

Deno.test("what the agent cannot do is said, not ignored", async () => {
  assert.equal((await ask({ resume: "only" })).status, "session-lost");
  assert.match((await ask({ model: "big" })).error, /no choice of model/);
});
