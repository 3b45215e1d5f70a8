import assert from "node:assert/strict";
import { permits } from "../../lib/harness/acp/permission.ts";
import { isApproved, unwrapShell } from "../../lib/harness/approval.ts";
import { failure } from "../../lib/harness/failure.ts";
import { linesOf, relay } from "../../lib/harness/output.ts";

const bytes = (text) => ReadableStream.from([...new TextEncoder().encode(text)].map((byte) => Uint8Array.of(byte)));

Deno.test("an approved command may take arguments, but carries no other command", () => {
  const approved = ["npm test", "make | tee log", ""];
  const good = ["npm test", " npm test -- 'a; b' \"c (d)\" 2>&1", "make | tee log", "npm test a && npm test"];
  const tails = ["x", "; id", " && id", " &&", " | sh", " > f", "\nid", " $(id)", ' "$(id)"', " `id`", " & id", " 'a"];
  assert.deepEqual(good.filter((line) => !isApproved(line, approved)), []);
  assert.deepEqual(["", "make", ...tails.map((t) => `npm test${t}`)].filter((line) => isApproved(line, approved)), []);
});

Deno.test("codex's shell wrapper is removed only when it is all there is", () => {
  assert.equal(unwrapShell(`/bin/zsh -lc 'npm test'`), "npm test");
  assert.equal(unwrapShell(`/usr/bin/bash -c "a 'b' \\"c\\" "'$d'`), `a 'b' "c" $d`);
  for (const line of [`/bin/sh -c 'npm test'; id`, `./bash -c 'npm test'`]) assert.equal(unwrapShell(line), line);
});

Deno.test("limits and outages are told from failures", () => {
  const cases = {
    "rate-limited": ['429: {"message":"slow down"}', "You've hit your weekly limit", "RESOURCE_EXHAUSTED"],
    "unavailable": ["Not logged in · Please run /login", "connect ECONNREFUSED 127.0.0.1:1", "status 503"],
    "failed": ["400 Bad request", "The prompt has 429000 tokens", "TypeError at line 503", "Disk quota exceeded"],
  };
  for (const [status, errors] of Object.entries(cases)) {
    for (const error of errors) assert.deepEqual(failure(error), { status, error });
  }
});

Deno.test("ACP requests are answered by mode", () => {
  const launch = { cwd: "/w/tree", writableDirs: ["/shared"], allowedCommands: ["make"], mcp: { name: "team" } };
  const modes = (call) =>
    ["plan", "edit", "auto", "bypass"].filter((mode) => permits(call, { ...launch, mode })).join();
  const edit = (...paths) => ({ kind: "edit", locations: paths.map((path) => ({ path })) });
  assert.equal(modes({ kind: "read" }), "plan,edit,auto,bypass");
  assert.equal(modes(edit("a.ts", "/shared/..b")), "edit,auto,bypass");
  for (const call of [edit(), edit("a.ts", "../x"), edit("/w/tree2/a")]) assert.equal(modes(call), "bypass");
  assert.equal(modes({ kind: "execute", rawInput: { command: "make all" } }), "edit,auto,bypass");
  assert.equal(modes({ kind: "execute", title: "make", rawInput: { command: "rm x" } }), "auto,bypass");
  assert.equal(modes({ kind: "other", title: "mcp__team__send" }), "edit,auto,bypass");
  assert.equal(modes({ kind: "other", title: "teamcity_build" }), "bypass");
  assert.equal(modes({ kind: "switch_mode" }), "bypass");
});

Deno.test("output survives being cut anywhere", async () => {
  assert.deepEqual(await Array.fromAsync(linesOf(bytes("é\u2028x\n\nmuch too long\nend"), 5)), ["é\u2028x", "end"]);
  assert.equal(await relay(bytes("ééé"), 3, () => {}), "é");
});
