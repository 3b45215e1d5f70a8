import assert from "node:assert/strict";
import { userSettings } from "../../../lib/supervisor/user-settings.ts";
import { Sandbox } from "../../support/sandbox.ts";

const VARIABLE = "TEAMWORK_CLI_ARGV_ROUTING";
const routed = (box, env = {}, harness = "pi") => userSettings({ ...box.env, ...env }, { harness }).extraArgs;

Deno.test("set, add and clear change routes; enable and disable change only the switch", async () => {
  using box = new Sandbox();
  await box.ok("route set pi -- --mode rpc");
  assert.deepEqual(routed(box), []);
  await box.ok("route enable");
  const { persisted_enabled, effective_enabled, override_status } = await box.json("route status");
  assert.deepEqual([persisted_enabled, effective_enabled, override_status], [true, true, "unset"]);
  assert.deepEqual((await box.json("route show pi")).routes, { pi: ["--mode", "rpc"] });
  await box.ok("route add pi -- --verbose");
  await box.ok("route add pi -- --verbose");
  assert.deepEqual(routed(box), ["--mode", "rpc", "--verbose", "--verbose"]);

  const literal = ["--help", "--json", "", "{workspace}", "$HOME", "--", "a,b"];
  await box.ok(["route", "set", "pi", "--", ...literal]);
  assert.deepEqual(routed(box), literal);
  assert.deepEqual((await box.json("route disable")).routes, { pi: literal });
  assert.deepEqual(routed(box), []);
  await box.ok("route enable");
  const cleared = await box.json("route clear pi");
  assert.deepEqual([cleared.routes, cleared.persisted_enabled], [{}, true]);
  assert.equal(Deno.statSync(`${box.env.HOME}/.teamwork/argv-routing.json`).mode & 0o777, 0o600);
});

Deno.test("aliases share a key, and what is no harness has none", async () => {
  using box = new Sandbox();
  for (
    const key of "claude claude_code claude-code agent cursor cursor_agent gemini_cli codex copilot grok".split(" ")
  ) {
    await box.ok(`route add ${key} -- x`);
  }
  const { routes } = await box.json("route enable");
  assert.deepEqual(Object.entries(routes).map(([key, words]) => `${key} ${words.length}`), [
    ...["claude 3", "cursor_agent 3", "gemini_cli 1", "codex 1", "copilot 1", "grok 1"],
  ]);
  assert.deepEqual(routed(box, {}, "gemini"), ["x"]);
  for (const line of ["route set nobody -- x", "route set command -- x", "route set pi --"]) await box.exits(2, line);
  assert.match(await box.exits(1, "route set pi -- x", { env: { TEAMWORK_AGENT: "worker" } }), /launched agent/);
});

Deno.test("the variable outranks the switch, and an invalid value turns routing off", async () => {
  using box = new Sandbox();
  await box.ok("route set pi -- x");
  const values = {
    "1": "on",
    " TRUE ": "on",
    "On": "on",
    "0": "off",
    "False": "off",
    "off\n": "off",
    "yes": "invalid",
  };
  for (const [value, status] of Object.entries(values)) {
    const env = { [VARIABLE]: value };
    const result = await box.json(status === "on" ? "route disable" : "route enable", { env });
    assert.deepEqual([result.override_status, result.effective_enabled], [status, status === "on"]);
    assert.deepEqual(routed(box, env), status === "on" ? ["x"] : []);
  }
});

Deno.test("a broken file stops native launches, is never overwritten, and is not read when routing is off", async () => {
  using box = new Sandbox();
  const save = (text) => box.write({ ".teamwork/argv-routing.json": text }, box.env.HOME);
  for (const text of ['{\n"enabled": true,,}', '{"enabled": true,\n"routes": {"pi": "x"}}']) {
    save(text);
    assert.throws(() => routed(box), /argv-routing\.json, line 2/);
    assert.deepEqual([routed(box, { [VARIABLE]: "off" }), routed(box, {}, "command")], [[], []]);
    await box.exits(2, "route disable");
    assert.equal(Deno.readTextFileSync(`${box.env.HOME}/.teamwork/argv-routing.json`), text);
    assert.equal((await box.json("route status", { env: { [VARIABLE]: "0" } })).effective_enabled, false);
  }
  save('{"enabled": false, "routes": 3}');
  assert.deepEqual(routed(box), []);
});
