import assert from "node:assert/strict";
import { SYSTEM } from "../../lib/engine/actor.ts";
import { addTask } from "../../lib/engine/task-add.ts";
import { changeTask, TASKS } from "../../lib/engine/task.ts";
import { listProcesses } from "../../lib/platform/process-table.ts";
import { liveSlots, tryAcquireSlot } from "../../lib/store/slots.ts";
import { Sandbox } from "../support/sandbox.ts";

const MINUTE = 60_000;

async function sandbox(settings = {}, tasks = []) {
  const box = await Sandbox.withoutGit("--agents ceo,developer-1,developer-2,reviewer-1,reviewer-2");
  const team = await box.team();
  Deno.writeTextFileSync(team.paths.settings, JSON.stringify(settings));
  await team.write(SYSTEM, (draft) => {
    for (const { authors, ...fields } of tasks) {
      const task = addTask(draft, { role: "developer", title: "work", ...fields });
      if (authors) changeTask(draft, task, { action: "test" }, { authors });
    }
  });
  return box;
}

const planned = async (box, line = "pulse") =>
  (await box.json(line)).plan.map(({ agent, job, task }) => `${agent} ${job} ${task.id}`);

Deno.test("pulse fills lanes in turn up to their limit, and claims only with --commit", async () => {
  using box = await sandbox({}, [{}, {}, {}, {}, { priority: "P0" }]);
  const plan = [
    "developer-1 work T-0005",
    "developer-2 work T-0001",
    "developer-1 work T-0002",
    "developer-2 work T-0003",
  ];
  assert.deepEqual(await planned(box), plan);
  assert.equal((await box.task("developer:T-0005")).status, "todo");
  await box.exits(1, "pulse --commit", { env: { TEAMWORK_AGENT: "developer-1" } });
  const [one, other] = await Promise.all([planned(box, "pulse --commit"), planned(box, "pulse --commit")]);
  assert.deepEqual([...one, ...other], plan);
  assert.equal((await box.task("developer:T-0005")).claimedBy, "developer-1");
  assert.match(await box.exits(3, "pulse"), /idle: ceo, reviewer-1, reviewer-2\nready: developer 1/);
  box.clockOffsetMs = 25 * 60 * MINUTE;
  assert.equal((await box.json("pulse")).silent.length, 4);
});

Deno.test("work in review counts against its lane, and a reviewer takes one that it did not write", async () => {
  const submitted = { status: "review", claimedBy: "developer-1" };
  using box = await sandbox({}, [
    { ...submitted, authors: ["developer-1", "reviewer-1"] },
    submitted,
    { ...submitted, claimedBy: "developer-2" },
    { claimedBy: "developer-1" },
    {},
    {},
  ]);
  const reviews = ["reviewer-1 review T-0002", "reviewer-2 review T-0001"];
  assert.deepEqual(await planned(box, "pulse --commit"), [...reviews, "developer-2 work T-0005"]);
  const claim = await (await box.team()).read((state) => state.get(TASKS, "developer:T-0002").reviewClaim);
  assert.equal(claim.by, "reviewer-1");
  await box.exits(3, "pulse");
  box.clockOffsetMs = 91 * MINUTE;
  assert.deepEqual(await planned(box), reviews);
});

Deno.test("pulse keeps tasks that own the same paths apart", async () => {
  using box = await sandbox({}, [{ owns: ["src/**"] }, { owns: ["src/a.ts"] }, { owns: ["docs/**"] }]);
  assert.deepEqual(await planned(box), ["developer-1 work T-0001", "developer-2 work T-0003"]);
});

Deno.test("pulse and parallel stay within the free slots", async () => {
  using box = await sandbox({ small: 2, Models: { roles: { developer: { provider: "small" } } } }, [{}, {}, {}]);
  assert.equal((await box.json("parallel")).start, 2);
  await box.ok("slot acquire --agent ceo --provider small");
  assert.match(await box.ok("parallel"), /small: 1\/2 slots used[^]*3 ready[^]*start 1 lane/);
  assert.deepEqual(await planned(box), ["developer-1 work T-0001", "developer-1 work T-0002"]);
  assert.match(await box.ok("pulse"), /no free slot for: developer-2/);
});

Deno.test("slots obey the cap, lapse, and stay out of the ledger", async () => {
  using box = await sandbox({ openai: 1 });
  const { ledger } = (await box.team()).paths;
  const before = Deno.readTextFileSync(ledger);
  await box.ok("slot acquire --agent developer-1 --provider OpenAI --task T-0001");
  assert.equal((await box.json("slot acquire --agent Developer-1")).slot.provider, "openai");
  await box.exits(3, "slot acquire --agent developer-2 --provider openai");
  await box.exits(3, "slot acquire --agent developer-2 --provider openai --wait 0.05");
  await box.exits(3, "slot acquire --agent ceo --provider x", { env: { TEAMWORK_PROVIDER_LIMITS: "x=0" } });
  await box.exits(2, "slot list", { env: { TEAMWORK_PROVIDER_LIMITS: "x" } });
  await box.exits(2, "slot acquire --agent ../x");
  await box.exits(1, "slot renew --agent developer-2");
  await box.exits(1, "slot release --agent developer-1 --by developer-2");
  await box.exits(1, "slot acquire --agent ceo", { env: { TEAMWORK_AGENT: "developer-2" } });
  await box.ok("slot release --agent developer-2");
  box.clockOffsetMs = 60 * MINUTE;
  await box.ok("slot renew --agent developer-1");
  box.clockOffsetMs = 120 * MINUTE;
  assert.match(await box.ok("slot list --provider openai"), /1\/1.*\n {2}developer-1 on openai for T-0001/);
  box.clockOffsetMs = 151 * MINUTE;
  await box.exits(1, "slot renew --agent developer-1");
  assert.match(await box.ok("slot reap"), /reaped 1 slot: developer-1/);
  await box.ok("slot acquire --agent guest --provider openai");
  assert.match(await box.ok("slot release --agent guest --by guest"), /released/);
  assert.equal(Deno.readTextFileSync(ledger), before);
  await box.ok("slot acquire --agent developer-1");
  assert.match(await box.ok("slot release --agent developer-1 --by developer-2 --force hung"), /released/);
  assert.match(Deno.readTextFileSync(ledger), /FORCED: hung/);
});

Deno.test("racing callers never exceed a cap, and a release wakes one that waits", async () => {
  using box = await sandbox({ default: 2 });
  const results = await Promise.all([1, 2, 3, 4, 5].map((n) => box.run(`slot acquire --agent developer-${n}`)));
  assert.deepEqual(results.map(({ code }) => code).sort(), [0, 0, 3, 3, 3]);
  const began = performance.now();
  const waiter = box.ok("slot acquire --agent ceo --wait 40");
  assert.equal(await Promise.race([waiter, new Promise((done) => setTimeout(done, 200, "waiting"))]), "waiting");
  await box.ok(`slot release --agent ${(await box.json("slot list")).slots[0].agent}`);
  await waiter;
  assert.ok(performance.now() - began < 20_000);
});

Deno.test("a waiter takes a slot as soon as its lease lapses", async () => {
  using box = await sandbox({ default: 1 });
  await box.ok("slot acquire --agent developer-1");
  box.clockOffsetMs = 90 * MINUTE - 400;
  const began = performance.now();
  await box.ok("slot acquire --agent developer-2 --wait 40");
  assert.ok(performance.now() - began < 20_000);
});

Deno.test("a slot tied to a process lasts exactly as long as it does", async () => {
  using box = await sandbox({ default: 1 });
  const team = await box.team();
  const child = new Deno.Command(`${box.bin}/cat`, { stdin: "piped" }).spawn();
  const [{ pid, started }] = listProcesses(child.pid);
  await tryAcquireSlot(team, { agent: "developer-1", provider: "default", process: { pid, started } });
  box.clockOffsetMs = 1000 * MINUTE;
  await box.exits(3, "slot acquire --agent developer-2");
  await child.stdin.close();
  await child.status;
  assert.deepEqual(liveSlots(team), []);
  await box.ok("slot acquire --agent developer-2");
});
