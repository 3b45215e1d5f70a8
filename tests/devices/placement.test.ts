import assert from "node:assert/strict";
import { isRunning, scriptedTeam, WRITE_OWN_FILE } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";
import { addLocalDevice, breakConnection, rescueRefs, setPool, teamOnDevice } from "./support.ts";

const HANG_AT_FIRST =
  `if [ $TURN = 1 ]; then echo early > early.txt; echo $$ > "$OUT/pid"; exec sleep 300; fi; ${WRITE_OWN_FILE}`;
const history = async (box) => (await box.runs()).map(({ device, status }) => `${device} ${status}`);

async function poolOfTwo() {
  const box = await scriptedTeam({ work: HANG_AT_FIRST });
  await addLocalDevice(box, "one");
  await addLocalDevice(box, "two");
  await setPool(box, ["one", "two"]);
  await box.ok("task add developer One --key a --no-review");
  return box;
}

Deno.test("a pool fills its least-loaded device first and none beyond its capacity, and a pin outranks it", async () => {
  using box = await scriptedTeam({
    work: `touch "$OUT/$TEAMWORK_TASK_KEY.on"; until [ -e "$OUT/go" ]; do sleep 0.1; done; ${WRITE_OWN_FILE}`,
  });
  await addLocalDevice(box, "big", "--capacity", "2");
  await addLocalDevice(box, "small", "--capacity", "1");
  await addLocalDevice(box, "pinned");
  await setPool(box, ["big", "small"]);
  await box.ok(`harness set reviewer command --mode edit --command ${box.root}/agent.sh --device pinned`);
  for (const key of "abcd") await box.ok(`task add developer ${key} --key ${key} ${key === "a" ? "" : "--no-review"}`);
  const watching = box.ok("start --watch");
  await eventually(() => [..."abc"].every((key) => box.hasOutput(`${key}.on`)));
  const first = await box.runs();
  box.write({ go: "" }, box.out);
  await watching;
  assert.deepEqual(first.sort((a, b) => a.task < b.task ? -1 : 1).map(({ device }) => device), ["big", "small", "big"]);
  assert.deepEqual((await box.runs()).filter(({ job }) => job === "review").map(({ device }) => device), ["pinned"]);
});

Deno.test("after a lost connection the task goes on where it was, with its work and at no cost", async () => {
  using box = await poolOfTwo();
  const watching = box.ok("start --watch");
  await eventually(() => box.hasOutput("pid"));
  await setPool(box, ["two", "one"]);
  await breakConnection(box, "R-0001");
  await watching;
  assert.deepEqual(await history(box), ["one stopped", "one completed"]);
  assert.deepEqual([box.read("early.txt"), (await box.task("a")).attempts], ["early\n", 0]);
});

Deno.test("after the grace period the task moves, and the old work reaches only a rescue ref", async () => {
  using box = await poolOfTwo();
  box.env.TEAMWORK_DEVICE_GRACE_SECONDS = "1";
  const watching = box.ok("start --watch");
  await eventually(() => box.hasOutput("pid"));
  box.write({ "one.down": "" }, box.out);
  await breakConnection(box, "R-0001");
  await watching;
  assert.deepEqual(await history(box), ["one waiting", "two completed"]);

  Deno.removeSync(`${box.out}/one.down`);
  assert.match(await box.ok("devices check one"), /late work of R-0001 is kept in refs\/teamwork\/rescue/);
  assert.deepEqual(rescueRefs(box).map((ref) => box.git("show", `${ref}:early.txt`)), ["early"]);
  assert.equal(box.git("ls-tree", "--name-only", "main"), "README.md\na.txt");
  assert.doesNotMatch(await box.ok("devices check one"), /late work/);
});

Deno.test("a pinned task waits for its device, and then carries on with what it left there", async () => {
  using box = await teamOnDevice({ work: HANG_AT_FIRST });
  Object.assign(box.env, { TEAMWORK_DEVICE_GRACE_SECONDS: "0", TEAMWORK_RETRY_SECONDS: "0.2" });
  await box.ok("task add developer One --key a --no-review");
  const watching = box.ok("start --watch");
  await eventually(() => box.hasOutput("pid"));
  box.write({ "far.down": "" }, box.out);
  await breakConnection(box, "R-0001");
  await eventually(async () => /unreachable/.test((await box.runs())[1]?.error));
  Deno.removeSync(`${box.out}/far.down`);
  await watching;
  assert.deepEqual([box.read("early.txt"), rescueRefs(box)], ["early\n", []]);
});

Deno.test("an interrupt leaves no process on the device, and brings the unfinished work home", async () => {
  using box = await teamOnDevice({ work: HANG_AT_FIRST });
  await box.ok("task add developer One --key a");
  const stop = new AbortController();
  const watching = box.run("start --watch", { signal: stop.signal });
  const pid = await eventually(() => box.hasOutput("pid") && box.output("pid"));
  stop.abort();
  await watching;
  assert.equal(isRunning(pid), false);
  assert.deepEqual(await history(box), ["far stopped"]);
  assert.equal(Deno.readTextFileSync(`${(await box.task("a")).worktree}/early.txt`), "early\n");
});

Deno.test("an agent whose connection breaks every time is not restarted for free for ever", async () => {
  using box = await teamOnDevice({ work: `[ $TURN -gt 3 ] || { touch "$OUT/on.$TURN"; exec sleep 300; }` });
  await box.ok("task add developer One --key a --no-review");
  const watching = box.run("start --watch");
  for (const turn of [1, 2, 3]) {
    await eventually(() => box.hasOutput(`on.${turn}`));
    await breakConnection(box, `R-000${turn}`);
  }
  await watching;
  assert.deepEqual((await history(box)).slice(0, 3), ["far stopped", "far stopped", "far failed"]);
});
