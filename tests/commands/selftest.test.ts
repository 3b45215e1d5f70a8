import assert from "node:assert/strict";
import { snapshot } from "../support/files.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("selftest passes, even for a launched agent, and touches nothing of the user's", async () => {
  using box = Sandbox.repository();
  await box.ok("init");
  const before = snapshot(box.root);
  const env = { TEAMWORK_PROJECT: box.project, TEAMWORK_AGENT: "developer", GIT_DIR: `${box.project}/.git` };
  assert.match(await box.ok("selftest", { env }), /pass +a change is checked, reviewed and landed/);
  assert.deepEqual(snapshot(box.root), before);
});

Deno.test("selftest fails on a damaged skill, and without git", async () => {
  using box = new Sandbox();
  box.write({ "SKILL.md": "Text", "roles/cfo.md": "" });
  assert.match(await box.exits(1, "selftest", { env: { TEAMWORK_SKILL_DIR: "." } }), /fail .*roles\/cfo.md is empty/);
  assert.match(await box.exits(1, "selftest", { env: { PATH: box.env.HOME } }), /fail .*git is not on PATH\nskipped/);
});
