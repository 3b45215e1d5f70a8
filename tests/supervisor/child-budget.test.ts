import assert from "node:assert/strict";
import { SYSTEM } from "../../lib/engine/actor.ts";
import { routeMessage } from "../../lib/engine/message-route.ts";
import { RUNS } from "../../lib/engine/run.ts";
import { registerHarness } from "../../lib/harness/catalog.ts";
import { currentProcess } from "../../lib/platform/process.ts";
import { readLiveRun } from "../../lib/supervisor/live-run.ts";
import { supervise } from "../../lib/supervisor/supervisor.ts";
import { eventually } from "../support/sandbox.ts";
import { roleFile, seatBox } from "../support/seats.ts";

/** A parent and a child, each with one seat on this harness and a message for it. */
async function family(harness, budget) {
  const box = seatBox({ "boss.md": roleFile() });
  box.write({ "child/TEAM.md": "Help.", "child/agents/helper.md": roleFile() });
  await box.ok("quick-start");
  await box.ok(`start --watch ${budget}`);
  await box.ok("quick-start child", {
    env: { TEAMWORK_PROJECT: box.project, TEAMWORK_TEAM: "Current", TEAMWORK_AGENT: "boss" },
  });
  const teams = [];
  for (const [name, to] of [["current", "boss"], ["child", "helper"]]) {
    await box.ok(`harness set ${to} ${harness} --mode edit --team ${name}`);
    teams.push(await box.team(name));
    await teams.at(-1).write(SYSTEM, (draft) => routeMessage(draft, { to, text: "Go" }));
  }
  return Object.assign(box, { teams });
}

// Each run reports a dollar, and goes on until it is stopped.
registerHarness("one-dollar", (_launch, emit) => {
  const usage = { costMicroUsd: 1_000_000 };
  const { promise: outcome, resolve } = Promise.withResolvers();
  emit({ type: "usage", usage });
  const stop = () => Promise.resolve(resolve({ status: "stopped", message: "", usage }));
  return Promise.resolve({ process: { ...currentProcess(), started: "never" }, outcome, send() {}, stop });
});

for (const [first, second] of [[0, 1], [1, 0]]) {
  Deno.test(`live runs of parent and child end once their sum passes the budget (team ${first} first)`, async () => {
    await using box = await family("one-dollar", "--budget-usd 1.5");
    const signal = AbortSignal.timeout(15_000);
    const earlier = supervise(box.teams[first], { signal });
    await eventually(() => readLiveRun(box.teams[first], "R-0001")?.spend.microUsd);
    for (const { interrupted, budget } of await Promise.all([earlier, supervise(box.teams[second], { signal })])) {
      assert.equal(interrupted, false);
      assert.match(budget, /budget of \$1\.5 is spent/);
    }
    const { runs, spend } = await box.json("status");
    assert.deepEqual([runs, spend.microUsd], [2, 2_000_000]);
  });
}

Deno.test("parent and child that start at once do not both get the last run", async () => {
  await using box = await family("command --command cat", "--max-runs 1");
  await Promise.all(box.teams.map((team) => supervise(team)));
  const done = await Promise.all(
    box.teams.map((team) => team.read((state) => state.count(RUNS, { status: "completed" }))),
  );
  assert.deepEqual([done[0] + done[1], (await box.json("status")).runs], [1, 1]);
});
