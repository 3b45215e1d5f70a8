import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("in a repository with no commit, the hint of branch start leads to a branch", async () => {
  using box = new Sandbox();
  box.git("init", "-q", "-b", "main");
  await box.ok("init --no-docs");
  await box.ok("task add developer a");
  const start = "branch start --agent developer --task T-0001";
  const refused = await box.run(start);
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /main has no commit yet[^]*teamwork repo/);
  await box.ok("repo");
  await box.ok(start);
});

Deno.test("without git, the demo says only to install it", async () => {
  using box = new Sandbox();
  const { code, stderr } = await box.run("demo", { env: { PATH: box.env.HOME } });
  assert.equal(code, 1);
  assert.match(stderr, /git is not on PATH\n\s*Install git 2.38 or later\.\n$/);
});
