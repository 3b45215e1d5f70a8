import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

function deno(box, args, env = box.env) {
  const { success, stdout, stderr } = new Deno.Command(Deno.execPath(), { args, cwd: box.project, env, clearEnv: true })
    .outputSync();
  assert.ok(success, new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.test("the build runs from an empty folder, and its demo ends with a working program and STOP", async () => {
  using box = new Sandbox();
  const root = `${import.meta.dirname}/../..`;
  deno(box, ["run", "-A", "--config", `${root}/deno.json`, `${root}/scripts/build.ts`, `${box.root}/dist`]);
  // The temporary folder lies in a project whose team must stay as it is.
  await box.ok("init --no-git");
  const ledger = Deno.readTextFileSync((await box.team()).paths.ledger);
  const alone = { ...box.env, DENO_DIR: `${box.root}/empty-cache`, TMPDIR: box.project };
  const teamwork = (...args) => deno(box, ["run", "-A", "--no-config", `${box.root}/dist/teamwork.js`, ...args], alone);
  teamwork("selftest");
  const demo = JSON.parse(teamwork("demo", "--json", "--pace", "0"));
  assert.deepEqual([demo.stop, demo.ledger.ok], [true, true]);
  assert.deepEqual(demo.tasks.map((task) => task.attempts), [0, 1, 0, 1, 0, 0]);
  assert.equal(deno(box, ["run", "-A", `${demo.project}/bin/calc.js`, "0.1 + 0.2 * (3 - 2)"]), "0.3\n");
  assert.equal(box.git("-C", demo.project, "status", "--porcelain"), "");
  await box.ok(["loop", "--project", demo.project]);
  assert.equal(Deno.readTextFileSync((await box.team()).paths.ledger), ledger);
});
