import assert from "node:assert/strict";
import { dirname, relative } from "pathe";
import { RUNS } from "../../lib/engine/run.ts";
import { quoted } from "../../lib/harness/devices/shell.ts";
import { HARNESS_BIN } from "../../scripts/install-harnesses.ts";
import { startRig, USAGE_PER_CALL } from "../harnesses/support.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { FLEET, sh, startHost, write } from "./fleet.ts";
import { breakConnection, HOSTILE } from "./support.ts";

// The checkout may be in a folder that other users cannot enter.
const MODULES = Deno.realPathSync(dirname(HARNESS_BIN));
await sh(`mkdir ${FLEET}/node_modules; mount --bind -o ro ${quoted(MODULES)} ${FLEET}/node_modules`);
const pinned = (name) => `${FLEET}/node_modules/${relative(MODULES, Deno.realPathSync(`${HARNESS_BIN}/${name}`))}`;

/** Sends a first line and an MCP greeting to a run's socket, and returns the answer. */
async function greet(path, firstLine) {
  using socket = await Deno.connect({ transport: "unix", path });
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const greeting = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  await socket.write(new TextEncoder().encode(`${firstLine}\n${greeting}\n`));
  const answer = new Uint8Array(4096);
  return new TextDecoder().decode(answer.subarray(0, await socket.read(answer).catch(() => 0) ?? 0));
}

const CASES = { claude: { perl: "/usr/bin/perl" }, pi: { node: pinned("node") }, opencode: { node: pinned("node") } };

for (const [harness, bridge] of Object.entries(CASES)) {
  Deno.test(`${harness} over SSH resumes, is steered, and calls a tool through ${Object.keys(bridge)}`, async () => {
    await using rig = await startRig(harness);
    using box = Sandbox.repository();
    const home = `${FLEET}/home of ${harness}`;
    for (const [path, text] of Object.entries(rig.files)) write(path.replace(rig.home, home), text);
    const { HOME: _home, SHELL: _shell, NODE_COMPILE_CACHE: _cache, DENO_DIR: _deno, ...env } = rig.env;
    const programs = { [harness]: pinned(harness), ...bridge };
    const host = await startHost(box, harness, { home, env, programs, onLoopback: true });

    const [asked, resumed, steered] = [Promise.withResolvers(), Promise.withResolvers(), Promise.withResolvers()];
    const replies = [
      () => ({ shell: "echo before > before.txt" }),
      () => (asked.resolve(), resumed.promise.then(() => ({ error: 400 }))),
      () => (resumed.resolve(), steered.promise.then(() => ({ shell: "id -un > user.txt" }))),
      () => ({ mcp: "teamwork", tool: "report_result", args: { text: HOSTILE } }),
    ];
    rig.script(() => replies.shift()?.() ?? { say: "Done." });
    await box.ok("init --no-docs --agents developer");
    await box.ok(`devices add ${harness}`);
    await box.ok(`harness set developer ${harness} --mode bypass --device ${harness}`);
    await box.ok(["task", "add", "developer", "Sign", "--key", "a", "--body", HOSTILE, "--no-review"]);
    const watching = box.ok("start --watch");
    await Promise.race([asked.promise, watching]);
    const runs = async () => (await box.team()).read((state) => state.list(RUNS));
    const tokenFile = () => sh(`ls ${quoted(home)}/.agents/runs/*/token`);
    const oldToken = Deno.readTextFileSync(await tokenFile()).trim();
    await breakConnection(box, "R-0001");

    await Promise.race([resumed.promise, watching]);
    const file = await tokenFile();
    const socket = `/tmp/teamwork-${file.split("/").at(-2)}.sock`;
    assert.equal(await greet(socket, oldToken), "");
    assert.match(await greet(socket, Deno.readTextFileSync(file).trim()), /"name":"teamwork"/);
    await box.ok(["send", "developer", "Mind the gap"]);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    steered.resolve();
    await watching;

    const [first, second, ...others] = await runs();
    assert.deepEqual([first.status, second.status, others], ["stopped", "completed", []]);
    assert.ok(first.session && first.session === second.session);
    assert.ok(second.spend.outputTokens >= 3 * USAGE_PER_CALL.outputTokens && second.spend.microUsd > 0);
    assert.ok(rig.requests[0].text.includes(HOSTILE));
    assert.match(rig.requests.at(-1).text, /Mind the gap/);
    assert.equal((await box.task("a")).result, HOSTILE);
    assert.deepEqual([box.read("before.txt"), box.read("user.txt")], ["before\n", `${host.user}\n`]);
    assert.throws(() => Deno.statSync(socket), Deno.errors.NotFound);
    await eventually(async () => (await host.processes()).length === 0);
  });
}
