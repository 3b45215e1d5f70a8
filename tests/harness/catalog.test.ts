import assert from "node:assert/strict";
import {
  allHarnesses,
  assertLaunchable,
  attachCommand,
  harnessFacts,
  installedHarnesses,
  parseHarness,
  registerHarness,
} from "../../lib/harness/catalog.ts";
import { commandDriver } from "../../lib/harness/command.ts";
import { posix, run } from "./support.ts";

Deno.test("names, aliases and versions are read", () => {
  assert.deepEqual(parseHarness("claude@2.1.0"), { name: "claude", version: "2.1.0" });
  const names = ["claude_code", "Claude-Code", "gemini_cli", "cursor_agent"].map((text) => parseHarness(text).name);
  assert.deepEqual(names, ["claude", "claude", "gemini", "cursor"]);
  assert.throws(() => parseHarness("clod"), { code: "unknown-harness", hint: /claude, codex/ });
  for (const bad of ["claude@", "claude@--x", "command@1"]) {
    assert.throws(() => parseHarness(bad), { code: "bad-harness-version" });
  }
});

Deno.test("a harness that is missing, or cannot be read-only, is refused", async () => {
  assert.throws(() => assertLaunchable("codex", "edit", {}), { code: "harness-not-installed", hint: /@openai\/codex/ });
  for (const name of ["command", "acp", "cursor", "droid", "kimi", "grok", "antigravity"]) {
    await assert.rejects(run(name, { mode: "plan", command: "true" }), { code: "mode-not-enforceable" });
  }
  assertLaunchable("command", "edit", {});
});

Deno.test("installed versions are reported, and a pin must match", posix, async () => {
  const bin = await Deno.makeTempDir();
  try {
    await Deno.writeTextFile(`${bin}/claude`, "#!/bin/sh\necho '2.10.3 (Claude Code)'", { mode: 0o755 });
    await Deno.writeTextFile(`${bin}/kimi`, "#!/bin/sh\nexit 1", { mode: 0o755 });
    await Deno.writeTextFile(`${bin}/pi`, "not executable");
    const env = { PATH: bin };
    const found = (await installedHarnesses(env)).map(({ name, version }) => [name, version]);
    assert.deepEqual(found, [["claude", "2.10.3"], ["kimi", undefined]]);
    await assert.rejects(run("claude@2.1", { env }), { code: "harness-version-mismatch", message: /2\.10\.3/ });
    // It starts, and exits 0 without a result, which is no success.
    assert.equal((await run("claude@2.10", { env })).status, "failed");
  } finally {
    await Deno.remove(bin, { recursive: true });
  }
});

Deno.test("attach names the session, where there is an interface", () => {
  assert.deepEqual(attachCommand("codex", "abc"), ["codex", "resume", "abc"]);
  assert.throws(() => attachCommand("command", "abc"), { code: "cannot-attach" });
});

Deno.test("the manual has a row for every harness", async () => {
  const manual = await Deno.readTextFile(new URL("../../docs/harnesses.md", import.meta.url));
  for (const { name } of allHarnesses()) assert.ok(manual.includes(`| \`${name}\``), name);
});

Deno.test("a library user can add a harness, but not replace one", posix, async () => {
  registerHarness("shout", (launch, emit) => commandDriver({ ...launch, command: "tr a-z A-Z" }, emit));
  assert.equal((await run("shout", {})).message, "BRIEF");
  assert.equal(harnessFacts("shout").readOnly, false);
  assert.throws(() => registerHarness("claude-code", commandDriver), { code: "bad-harness-name" });
});
