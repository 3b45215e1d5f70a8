import assert from "node:assert/strict";
import { tryLock } from "../../lib/platform/lock.ts";
import { Sandbox } from "../support/sandbox.ts";
import { bareTeam, finished, spawnCli, titles } from "./support.ts";

Deno.test("16 processes that add and claim at once lose nothing and share no task", async () => {
  using box = new Sandbox();
  await bareTeam(box);
  const run = async (...args) => {
    const { code, stdout, stderr } = await finished(spawnCli(box, ["--json", ...args]));
    assert.equal(code, 0, stdout + stderr);
    return JSON.parse(stdout);
  };
  const results = await Promise.all(Array.from({ length: 16 }, async (_, n) => ({
    added: (await run("task", "add", "developer", `task ${n}`)).task.ref,
    claimed: (await run("task", "next", `developer-${n + 1}`)).tasks[0],
  })));
  assert.equal(new Set(results.map(({ added }) => added)).size, 16);
  assert.equal(new Set(results.map(({ claimed }) => claimed.ref)).size, 16);
  for (const { claimed } of results) assert.equal((await box.task(claimed.ref)).claimedBy, claimed.claimedBy);
  await box.ok("ledger verify");
});

Deno.test("a command that cannot get the lock exits 4 and changes nothing", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  {
    using _held = tryLock(team.paths.lock);
    const env = { TEAMWORK_LOCK_TIMEOUT: "0.2" };
    const { code, stderr } = await finished(spawnCli(box, ["task", "add", "developer", "late"], { env }));
    assert.equal(code, 4);
    assert.match(stderr, /Ledger\.lock for over 0\.2 s/);
  }
  assert.deepEqual(await titles(box), []);
});
