import assert from "node:assert/strict";
import { listProcesses } from "../../lib/platform/process-table.ts";
import { isAlive, spawnTree } from "../../lib/platform/process.ts";
import { here, posix, run, start } from "./support.ts";

Deno.test("the brief arrives on stdin and stdout is the message", posix, async () => {
  const prompt = `it's "$(x)" é\n`.repeat(10_000) + "end";
  const { status, message, usage, sessionId } = await run("command", { command: "cat", prompt, rolePrompt: "role" });
  assert.deepEqual({ status, usage, sessionId }, { status: "completed", usage: {}, sessionId: undefined });
  assert.equal(message, `role\n\n${prompt}`);
});

Deno.test("a command need not read its brief", posix, async () => {
  assert.equal((await run("command", { command: "true", prompt: "x".repeat(1e6) })).status, "completed");
});

Deno.test("the parent agent's marks are removed, and its settings are kept", posix, async () => {
  const env = { ...here.env, CLAUDECODE: "1", CODEX_THREAD_ID: "t", CODEX_HOME: "kept" };
  const { message } = await run("command", { command: 'echo "$CLAUDECODE$CODEX_THREAD_ID$CODEX_HOME"', env });
  assert.equal(message, "kept");
});

Deno.test("extra arguments stay words", posix, async () => {
  assert.equal((await run("command", { command: "printf %s,", extraArgs: ["a b", "$x", ""] })).message, "a b,$x,,");
});

Deno.test(
  "a failure gives the exit code and stderr; only a closing notice or exit 75 is a rate limit",
  posix,
  async () => {
    const failed = await run("command", { command: "echo 'rate limit exceeded'; echo partial; echo oops >&2; exit 3" });
    assert.deepEqual([failed.status, failed.error], ["failed", "The command exited with code 3: oops"]);
    assert.equal((await run("command", { command: "echo 'Usage limit reached'; exit 1" })).status, "rate-limited");
    assert.equal((await run("command", { command: "exit 75" })).status, "rate-limited");
    assert.equal((await run("command", { command: "echo 'Usage limit reached'" })).status, "completed");
  },
);

Deno.test("a flood keeps its tail, and little of it becomes events", posix, async () => {
  const { message, events } = await run("command", { command: "head -c 50000000 /dev/zero; echo LAST" });
  assert.ok(message.endsWith("LAST") && message.length <= 256 * 1024);
  assert.ok(events("text").reduce((sum, { text }) => sum + text.length, 0) < 10e6);
  assert.match(events("text").at(-1).text, /bytes of output left out|LAST/);
});

Deno.test("a child left running neither holds the run open nor survives it", posix, async () => {
  const { status, message } = await run("command", { command: "sleep 600 & echo $!" });
  assert.equal(status, "completed");
  assert.deepEqual(listProcesses(Number(message)), []);
});

Deno.test(
  "a child that slips out of the tree cannot hold the run open",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    const { status, message } = await run("command", { command: "setsid env -i sleep 600 & echo $!; sleep 0.5" });
    Deno.kill(Number(message), "SIGKILL");
    assert.equal(status, "completed");
  },
);

Deno.test("stop ends the run as stopped, however often it is called", posix, async () => {
  const { session } = await start("command", { command: "sleep 600" });
  await Promise.all([session.stop(), session.stop()]);
  assert.equal((await session.outcome).status, "stopped");
  assert.ok(!isAlive(session.process));
});

Deno.test("the process starts through the given spawn function", posix, async () => {
  const spawn = (argv, options) => Promise.resolve(spawnTree(["env", "VIA=prefix", ...argv], options));
  assert.equal((await run("command", { command: "echo $VIA", spawn })).message, "prefix");
});

Deno.test("a missing command or folder is refused", async () => {
  await assert.rejects(run("command", {}), { code: "missing-command" });
  await assert.rejects(run("command", { command: "true", cwd: "/no/such/folder" }), { code: "harness-cannot-start" });
});
