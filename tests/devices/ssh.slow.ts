import assert from "node:assert/strict";
import { RUNS } from "../../lib/engine/run.ts";
import { selfCommand } from "../../lib/platform/self.ts";
import { spawnTree } from "../../lib/platform/process.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { FLEET, sh, startHost, write } from "./fleet.ts";
import { HOSTILE, rescueRefs } from "./support.ts";

/** A team of shell scripts. `$OUT` is a folder that every host and the test share, and `$KEY` the task's key. */
async function addTeam(box, devices, work) {
  const out = await sh(`out=$(mktemp -d -p ${FLEET}); chmod 777 $out; echo $out`);
  write(
    `${out}/agent.sh`,
    `#!/bin/sh\nOUT=${out} KEY=$TEAMWORK_TASK_KEY
    if [ $TEAMWORK_JOB = review ]; then test -f $KEY.txt && echo 'VERDICT: pass'; exit; fi
    await() { until [ -e "$OUT/$1" ]; do sleep 0.1; done; }
    ${work}\n`,
    0o755,
  );
  box.has = (name) => [...Deno.readDirSync(out)].some((entry) => entry.name === name);
  box.signal = (name) => write(`${out}/${name}`, "");
  box.runs = async () => (await box.team()).read((state) => state.list(RUNS));
  for (const name of devices) await box.ok(`devices add ${name} --capacity 2`);
  await box.ok(`teams create fleet --devices ${devices}`);
  await box.ok("init --team fleet --no-docs --agents developer,reviewer");
  await box.ok(`harness set all command --mode edit --command ${out}/agent.sh`);
}

Deno.test("a team spreads over two hosts, one is cut off, and every task lands exactly once", async () => {
  using box = Sandbox.repository();
  const work = `cat > $KEY.brief; touch $OUT/$KEY.$USER
    if [ $USER = bob ]; then await cut; else await go; fi
    echo "$USER in $HOME" >> $KEY.txt; touch $OUT/$KEY.$USER.done`;
  box.env.TEAMWORK_DEVICE_GRACE_SECONDS = "3";
  const north = await startHost(box, "north", { user: "ann", home: `${FLEET}/home of ann` });
  const south = await startHost(box, "south", { user: "bob" });
  await addTeam(box, ["north", "south"], work);
  for (const key of "abcde") {
    await box.ok([
      "task",
      "add",
      "developer",
      `Part ${key}`,
      "--key",
      key,
      "--body",
      HOSTILE,
      "--check",
      `test -s ${key}.txt`,
    ]);
  }
  const watching = box.ok("start --watch");
  await eventually(() => ["a.ann", "b.bob", "c.ann", "d.bob"].every(box.has));
  assert.deepEqual([north.logins(), south.logins()], [1, 1]);
  const steered = (await box.task("a")).claimedBy;
  await box.ok(["send", steered, "Mind the gap"]);
  await south.cut();
  box.signal("cut");
  await eventually(async () => /lost the connection to south; reconnecting/.test(await box.ok("status")));
  box.signal("go");
  await watching;

  for (const key of "abcde") {
    assert.equal(box.read(`${key}.txt`).split("\n")[0], `ann in ${north.home}`);
    assert.equal(box.git("log", "--first-parent", "--format=%h", "main", "--", `${key}.txt`).split("\n").length, 1);
    assert.equal((await box.task(key)).attempts, 0);
  }
  for (const key of "bcde") {
    assert.ok(box.read(`${key}.brief`).includes(HOSTILE));
    assert.equal(box.read(`${key}.txt`), `ann in ${north.home}\n`);
  }
  assert.match(box.read("a.brief"), /Mind the gap/);
  assert.equal(await sh(`find ${FLEET} ${box.root} -name pwned`), "");

  assert.ok(box.has("b.bob.done") && box.has("d.bob.done"), "the cut-off agents went on, and finished");
  const landed = box.git("rev-parse", "main");
  await south.mend();
  await box.ok("devices check south");
  const late = rescueRefs(box).map((ref) => box.git("grep", "-h", " in /", ref, "--", "?.txt"));
  assert.deepEqual(late, [`bob in ${south.home}`, `bob in ${south.home}`]);
  await box.ok("start --watch");
  assert.equal(box.git("rev-parse", "main"), landed);
  await eventually(async () => [...await north.processes(), ...await south.processes()].length === 0);
  await box.ok("ledger verify");
});

const HANGS_AT_FIRST = `if [ ! -e early.txt ]; then
    echo early > early.txt; (setsid sleep 301 &); touch $OUT/hangs; exec sleep 300
  fi; echo late > $KEY.txt`;

async function hangingTeam(name) {
  const box = Sandbox.repository();
  const host = await startHost(box, name);
  await addTeam(box, [name], HANGS_AT_FIRST);
  await box.ok("task add developer One --key a");
  return Object.assign(box, { device: host });
}

async function assertResumed(box) {
  assert.deepEqual([box.read("early.txt"), box.read("a.txt"), rescueRefs(box)], ["early\n", "late\n", []]);
  assert.deepEqual((await box.runs()).map(({ job, status }) => `${job} ${status}`), [
    "work stopped",
    "work completed",
    "review completed",
  ]);
  assert.deepEqual((await box.device.processes()).filter((line) => /^sleep 30/.test(line)), []);
}

Deno.test("a host that comes back within the grace period has its old agent ended and its work resumed", async () => {
  using box = await hangingTeam("flaky");
  const watching = box.ok("start --watch");
  await eventually(() => box.has("hangs"));
  await box.device.cut();
  await eventually(async () => /reconnecting/.test(await box.ok("status")));
  assert.ok((await box.device.processes()).includes("sleep 300"));
  await box.device.mend();
  await watching;
  await assertResumed(box);
});

Deno.test("shutdown leaves no process on the host", async () => {
  using box = await hangingTeam("halted");
  await box.ok("start");
  await eventually(() => box.has("hangs"));
  await box.ok("shutdown");
  assert.deepEqual(await box.device.processes(), []);
  await box.ok("start --watch");
  await assertResumed(box);
});

Deno.test("a supervisor that is killed leaves no process on the host, and the next one resumes the work", async () => {
  using box = await hangingTeam("orphan");
  const supervisor = spawnTree([...selfCommand(), "start", "--watch"], { cwd: box.project, env: box.env });
  await eventually(() => box.has("hangs"));
  Deno.kill(supervisor.id.pid, "SIGKILL");
  await eventually(async () => (await box.device.processes()).length === 0);
  await box.ok("start --watch");
  await assertResumed(box);
  await supervisor.stop();
});

Deno.test("a connection that the user has opened is used, with no new login", async () => {
  using box = new Sandbox();
  const host = await startHost(box, "shared");
  Deno.writeTextFileSync(`${box.root}/ssh-config`, `ControlPath ${FLEET}/own-%r\n`, { append: true });
  await sh(`${box.bin}/ssh -M -N -f shared >/dev/null 2>&1`);
  await box.ok("devices add shared");
  await box.ok("devices check");
  assert.equal(host.logins(), 1);
});

Deno.test("check heeds host keys and sshd's rules, and knows a Windows host", async () => {
  using box = new Sandbox();
  const programs = { perl: "/usr/bin/perl" };
  // Stands in for cmd.exe, which knows no `exec` and answers `ver`.
  write(
    `${FLEET}/cmd`,
    '#!/bin/sh\n[ "$SSH_ORIGINAL_COMMAND" = "cmd /c ver" ] && echo "Microsoft Windows [Version 10.0]"',
    0o755,
  );
  await startHost(box, "open", { programs });
  await startHost(box, "strict", { programs, sshd: "AllowStreamLocalForwarding no" });
  const unknown = await startHost(box, "unknown");
  await startHost(box, "windows", { sshd: `ForceCommand ${FLEET}/cmd` });
  write(unknown.knownHosts, "");
  for (const name of ["open", "strict", "unknown", "windows"]) await box.ok(`devices add ${name}`);
  const { devices } = await box.json("devices check");
  assert.deepEqual(devices.map(({ state, tools }) => [state, tools]), [
    ["ready", true],
    ["ready", false],
    ["unreachable", undefined],
    ["not-posix", undefined],
  ]);
  assert.match(devices[2].error, /Host key verification failed/);
  assert.equal(Deno.readTextFileSync(unknown.knownHosts), "");
});
