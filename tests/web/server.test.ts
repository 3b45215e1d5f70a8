import assert from "node:assert/strict";
import { PAGE_BUNDLE, pageScript } from "../../scripts/build-web.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { openDashboard } from "./support.ts";

async function team() {
  const box = Sandbox.repository();
  await box.ok("init --no-docs --agents developer,reviewer");
  return box;
}

/** `fetch` sets the Host header itself. */
async function statusWithHost(url, host) {
  const { port, pathname } = new URL(url);
  const connection = await Deno.connect({ hostname: "127.0.0.1", port: Number(port) });
  await connection.write(
    new TextEncoder().encode(`GET ${pathname} HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`),
  );
  return Number((await new Response(connection.readable).text()).split(" ")[1]);
}

Deno.test("the embedded page is built from its sources", async () => {
  assert.ok(Deno.readTextFileSync(PAGE_BUNDLE) === await pageScript(), "run: deno task generate");
});

Deno.test("a request needs the token, a loopback Host and the page's own Origin", async () => {
  using box = await team();
  await using site = await openDashboard(box);
  await using other = await openDashboard(box);
  const { url, origin } = site;
  const status = async (address, init) => {
    const response = await fetch(address, init);
    await response.body.cancel();
    return response.status;
  };
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{48}\/$/);
  assert.equal(await status(url), 200);
  assert.equal(await status(url.slice(0, -1)), 200);
  for (const path of ["/", "/updates?part=status", "/page.js", new URL(other.url).pathname]) {
    assert.equal(await status(origin + path), 403, path);
  }
  assert.deepEqual([await status(site.oneTimeUrl), await status(site.oneTimeUrl)], [200, 403]);
  assert.equal(await statusWithHost(url, "localhost:4400"), 200);
  assert.equal(await statusWithHost(url, "localhost.example.com"), 403);
  assert.equal(await status(`${url}updates?part=status`, { headers: { origin: "https://example.com" } }), 403);

  const body = JSON.stringify({ command: "task add", input: { agent: "developer", title: "Posted" } });
  const post = (address, headers) => status(address, { method: "POST", body, headers });
  for (const headers of [{}, { origin: "null" }, { origin: other.origin }]) {
    assert.equal(await post(`${url}act`, headers), 403);
  }
  assert.equal(await post(`${origin}/act`, { origin }), 403);
  assert.equal(await status(`${url}act`, { method: "POST", body: "{", headers: { origin } }), 400);
  assert.deepEqual((await box.json("task list")).tasks, []);
  assert.equal(await post(`${url}act`, { origin }), 200);
  assert.equal((await box.task("Posted")).status, "todo");
});

Deno.test("only the listed commands and inputs run, and their refusals come back as text", async () => {
  using box = await team();
  await box.ok("task add developer One --status blocked");
  await using site = await openDashboard(box);
  const task = { agent: "developer", handle: "T-0001" };
  for (
    const [command, input] of [
      ["policy set", { check: "true" }],
      ["constructor", {}],
      ["task set", { ...task, status: "done" }],
      ["review", { ...task, result: "pass", evidence: "x", force: "because" }],
      ["review", { ...task, result: "pass", evidence: "x", by: "reviewer" }],
      ["audit", { replay: true }],
    ]
  ) {
    assert.match((await site.act(command, input)).text, /does not offer/, command);
  }
  const refused = await site.act("task add", { agent: "developer", title: "Two", deps: ["nowhere"] });
  assert.equal(refused.status, "refused");
  assert.match(refused.text, /"nowhere" was not found\nAdd that task first/);
  assert.equal((await site.act("loop")).status, "unmet");
  assert.equal((await site.act("task set", task)).status, "done");
  assert.equal((await box.task("One")).status, "todo");
});

Deno.test("actions stay with the team that was opened", async () => {
  using box = await team();
  await using site = await openDashboard(box);
  const { name } = await box.team();
  await box.ok("init --team Second --no-docs --agents developer");
  assert.equal((await box.team()).name, "Second");
  await site.act("task add", { agent: "developer", title: "Mine" });
  assert.equal((await box.json(["task", "list", "--team", name])).tasks.length, 1);
  assert.equal((await box.json("task list")).tasks.length, 0);
});

Deno.test("teamwork ui prints its address, refuses a taken port, and ends with a page still connected", async () => {
  using box = await team();
  const said = [];
  const stop = new AbortController();
  const running = box.run("ui", { signal: stop.signal, io: { progress: (line) => said.push(line) } });
  const [url, port] = await eventually(() => /http:\/\/127\.0\.0\.1:(\d+)\/\S+/.exec(said.join()));
  assert.match(await box.exits(1, `ui --port ${port}`), /is in use/);
  assert.match(await box.exits(2, "ui --port 70000"), /at most 65535/);
  const stream = (await fetch(`${url}updates?part=status`)).text();
  stop.abort();
  assert.equal((await running).code, 0);
  assert.match(await stream, /^data: {"part":"status"/);
});
