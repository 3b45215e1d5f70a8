import assert from "node:assert/strict";
import { MESSAGES } from "../../lib/engine/message.ts";
import { registerHarness } from "../../lib/harness/catalog.ts";
import { currentProcess } from "../../lib/platform/process.ts";
import { selfCommand } from "../../lib/platform/self.ts";
import { isRunning, scriptedTeam, WRITE_OWN_FILE } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";

// The first run leaves half its work and a child in a session of its own, then hangs.
const HANG_ONCE = `if [ $TURN = 1 ]; then echo half > half.txt
  setsid sh -c 'echo $$ > "$OUT/pid.tmp"; mv "$OUT/pid.tmp" "$OUT/pid"; exec sleep 300' & sleep 300; fi; ${WRITE_OWN_FILE}`;

async function assertResumesWithItsWork(box) {
  await box.ok("start --watch");
  assert.equal(isRunning(box.output("pid")), false);
  assert.equal(box.git("show", "main:half.txt"), "half");
  assert.equal((await box.task("a")).attempts, 0);
  assert.deepEqual((await box.runs()).map((run) => run.status), ["stopped", "completed", "completed"]);
}

Deno.test("Ctrl-C leaves no process, and the next start goes on with the same work", async () => {
  using box = await scriptedTeam({ work: HANG_ONCE });
  await box.ok("task add developer One --key a");
  const interrupt = new AbortController();
  const started = box.exits(1, "start --watch", { signal: interrupt.signal });
  await eventually(() => box.hasOutput("pid"));
  assert.equal((await box.json("status")).agents[0].state, "working");
  interrupt.abort();
  await started;
  assert.equal(isRunning(box.output("pid")), false);
  await assertResumesWithItsWork(box);
});

Deno.test("after the supervisor is killed, the next start ends its orphans and resumes", async () => {
  using box = await scriptedTeam({ work: HANG_ONCE });
  await box.ok("task add developer One --key a");
  const [program, ...args] = [...selfCommand(), "start", "--watch"];
  const child = new Deno.Command(program, { args, cwd: box.project, env: box.env, clearEnv: true, stderr: "null" })
    .spawn();
  await eventually(async () => box.hasOutput("pid") && (await box.json("status")).agents[0].state === "working");
  child.kill("SIGKILL");
  await child.status;
  assert.equal((await box.json("status")).agents[0].state, "stopped");
  await assertResumesWithItsWork(box);
});

Deno.test("a task that is taken back ends its run, and the old holder's work does not count", async () => {
  using box = await scriptedTeam({ work: HANG_ONCE });
  await box.ok("task add developer One --key a");
  const started = box.ok("start --watch");
  await eventually(() => box.hasOutput("pid"));
  await box.ok("task set developer a --status dropped --by user");
  await started;
  assert.equal(isRunning(box.output("pid")), false);
  assert.equal(box.git("rev-list", "--count", "main"), "1");
});

Deno.test("a silent agent is ended and started again", async () => {
  using box = await scriptedTeam({ work: HANG_ONCE });
  await box.ok("task add developer One --key a --no-review");
  await box.ok("start --watch", { env: { TEAMWORK_STALL_SECONDS: "1" } });
  assert.match(box.output("work-a.2"), /no output/);
  assert.equal(isRunning(box.output("pid")), false);
});

Deno.test("a rate limit costs no attempt, however often it comes", async () => {
  using box = await scriptedTeam({ work: `[ $TURN -le 4 ] && exit 75; ${WRITE_OWN_FILE}` });
  await box.ok("task add developer One --key a --no-review");
  await box.ok("start --watch", { env: { TEAMWORK_RETRY_SECONDS: "0.02" } });
  const runs = await box.runs();
  assert.deepEqual(runs.map((run) => run.status), [...Array(4).fill("rate-limited"), "completed"]);
  assert.ok(runs[4].started >= runs[3].retryAt);
  assert.equal((await box.task("a")).attempts, 0);
});

Deno.test("--max-runs stops the team, and a higher limit resumes it", async () => {
  using box = await scriptedTeam();
  for (const key of ["a", "b", "c"]) await box.ok(`task add developer ${key} --key ${key} --no-review`);
  assert.match(await box.exits(1, "start --watch --max-runs 2"), /limit of 2 runs/);
  assert.deepEqual([(await box.runs()).length, (await box.json("status")).counts.done], [2, 2]);
  assert.match(await box.ok("start --watch --max-runs 0"), /cost unknown/);
});

Deno.test("a provider's slot cap holds for launched agents", async () => {
  using box = await scriptedTeam({ work: 'mkdir "$OUT/slot" && sleep 0.1 && rm -r "$OUT/slot"' });
  for (const key of ["a", "b", "c"]) await box.ok(`task add developer ${key} --key ${key} --no-review --checkout none`);
  await box.ok("start --watch", { env: { TEAMWORK_PROVIDER_LIMITS: "default=1" } });
  assert.deepEqual((await box.runs()).map((run) => run.status), Array(3).fill("completed"));
});

Deno.test("a question holds up only its own task, and the answer resumes it", async () => {
  using box = await scriptedTeam({
    work: `if [ $TEAMWORK_TASK_KEY$TURN = a1 ]; then echo "QUESTION: tabs or spaces?"; else ${WRITE_OWN_FILE}; fi`,
  });
  await box.ok("task add developer One --key a");
  await box.ok("task add developer Two --key b");
  assert.match(await box.exits(1, "start --watch"), /question developer: tabs or spaces\?/);
  assert.equal((await box.task("b")).status, "done");
  await box.ok("send developer spaces");
  await eventually(async () => (await box.task("a")).status === "done");
  assert.match(box.output("work-a.2"), /Message from user:\nspaces/);
  const messages = await (await box.team()).read((state) => state.list(MESSAGES));
  assert.deepEqual(messages.map((message) => message.status), ["answered", "answered"]);
  await eventually(async () => !(await box.json("status")).supervised);
});

/** Registers a harness that plays the given outcomes in turn. One that is a function plays the run itself. */
function fakeHarness(name, ...turns) {
  const launches = [];
  registerHarness(name, (launch, emit) => {
    const stopped = Promise.withResolvers();
    const turn = turns[launches.push(launch) - 1];
    const played = Promise.resolve(typeof turn === "function" ? turn(emit, stopped.promise) : turn);
    const outcome = played.then((fields) => ({ status: "completed", message: "", usage: {}, ...fields }));
    const process = { ...currentProcess(), started: "never" };
    return Promise.resolve({ process, outcome, send() {}, stop: () => Promise.resolve(stopped.resolve()) });
  });
  return launches;
}

async function teamOn(harness) {
  const box = await scriptedTeam();
  await box.ok(`harness set all ${harness} --mode edit`);
  await box.ok("task add developer One --key a --no-review --checkout none");
  return box;
}

Deno.test("a lost session falls back once to a fresh one, and failed runs count toward the cost", async () => {
  const launches = fakeHarness(
    "forgetful",
    { status: "failed", error: "HTTP 400", sessionId: "s1", usage: { inputTokens: 10, costMicroUsd: 20_000 } },
    { status: "session-lost" },
    { sessionId: "s2", usage: { inputTokens: 5, costMicroUsd: 10_000 } },
  );
  using box = await teamOn("forgetful");
  assert.match(await box.ok("start --watch"), /15 tokens, \$0\.03/);
  assert.deepEqual(launches.map((launch) => launch.resume), [undefined, "s1", undefined]);
  assert.match(launches[2].prompt, /could not be resumed/);
  assert.equal((await box.task("a")).attempts, 1);
});

Deno.test("a budget ends a live run as soon as it is spent", async () => {
  const usage = { costMicroUsd: 2_000_000 };
  const launches = fakeHarness("spendthrift", async (emit, stopped) => {
    emit({ type: "session", id: "s1" });
    emit({ type: "usage", usage });
    await stopped;
    return { status: "stopped", usage };
  }, {});
  using box = await teamOn("spendthrift");
  assert.match(await box.exits(1, "start --watch --budget-usd 1.5"), /budget of \$1\.5 is spent/);
  await box.ok("start --watch --budget-usd 5");
  assert.equal(launches[1].resume, "s1");
});

Deno.test("a harness that is not logged in costs no attempt, and needs the user", async () => {
  fakeHarness("logged-out", { status: "unavailable", error: "Please log in" });
  using box = await teamOn("logged-out");
  assert.match(await box.exits(1, "start --watch"), /harness developer: Please log in/);
  assert.deepEqual([(await box.task("a")).attempts, (await box.runs()).length], [0, 1]);
});
