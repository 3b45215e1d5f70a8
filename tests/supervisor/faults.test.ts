import assert from "node:assert/strict";
import { finished, spawnCli } from "../store/support.ts";
import { isRunning, scriptedTeam } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";

Deno.test("a check that a killed supervisor left running is ended by the next one", async () => {
  using box = await scriptedTeam();
  const check = '[ -e "$OUT/pid" ] || { echo $$ > "$OUT/new"; mv "$OUT/new" "$OUT/pid"; exec sleep 60; }';
  await box.ok(["task", "add", "developer", "A", "--key", "a", "--check", check]);
  const supervisor = spawnCli(box, ["start", "--watch"]);
  await eventually(() => box.hasOutput("pid"));
  supervisor.kill("SIGKILL");
  await finished(supervisor);
  assert.ok(isRunning(box.output("pid")));
  await box.ok("start --watch");
  assert.ok(!isRunning(box.output("pid")));
  assert.equal((await box.task("a")).attempts, 0);
});

Deno.test("a supervisor that was asked for before a shutdown launches nobody after it", async () => {
  using box = await scriptedTeam();
  await box.ok("task add developer A --key a");
  const team = await box.team();
  const env = { TEAMWORK_ASKED_AT: `${await team.read((state) => state.head.n)} ${team.paths.folder}` };
  await box.ok("shutdown");
  assert.equal((await box.json("start --watch", { env })).settled.interrupted, true);
  assert.deepEqual(await box.runs(), []);
});

Deno.test("reviews without a verdict are counted even when the clock was set back", async () => {
  using box = await scriptedTeam({ review: "echo unsure" });
  await box.ok("task add developer A --key a");
  await box.ok("stop-agent reviewer");
  await box.exits(1, "start --watch");
  box.clockOffsetMs = -3_600_000;
  await box.ok("init --agents reviewer-2");
  await box.exits(1, "start --watch --max-runs 8");
  assert.equal((await box.runs()).filter(({ job }) => job === "review").length, 3);
});
