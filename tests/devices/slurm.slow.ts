import assert from "node:assert/strict";
import { spawnDetached } from "../../lib/platform/process.ts";
import { isRunning, scriptedTeam } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";
import { FLEET, sh, SYSTEM_ENV, write } from "./fleet.ts";
import { HOSTILE } from "./support.ts";

const FOLDER = `${FLEET}/slurm`;
const SLURM_CONF = `${FOLDER}/slurm.conf`;
const slurm = (command) => sh(`SLURM_CONF=${SLURM_CONF} ${command}`);

// One node with one CPU, so that a second job has to queue.
write(
  SLURM_CONF,
  `ClusterName=fleet
SlurmctldHost=fleet(127.0.0.1)
AuthInfo=socket=${FOLDER}/munge
StateSaveLocation=${FOLDER}/state
SlurmdSpoolDir=${FOLDER}/spool
SlurmctldPidFile=${FOLDER}/slurmctld.pid
SlurmdPidFile=${FOLDER}/slurmd.pid
SlurmctldLogFile=${FOLDER}/slurmctld.log
SlurmdLogFile=${FOLDER}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=fleet NodeAddr=127.0.0.1 CPUs=1
PartitionName=gpu Nodes=fleet
`,
);
// Slurm looks its addresses up with AI_ADDRCONFIG, for which loopback alone is no IPv4.
await sh(`ip link add name near type veth peer name far; ip address add 10.77.0.1/24 dev near; ip link set near up
  cd ${FOLDER}; mkdir state spool; mungekey --create --keyfile=key
  munged --socket=$PWD/munge --key-file=$PWD/key --log-file=$PWD/munge.log --pid-file=$PWD/munge.pid --seed-file=$PWD/seed`);
for (const daemon of ["slurmctld", "slurmd"]) {
  spawnDetached([`/usr/sbin/${daemon}`, "-D"], { cwd: "/", env: { ...SYSTEM_ENV, SLURM_CONF } });
}
await eventually(async () => await slurm("sinfo --noheader --format=%t || true") === "idle")
  .catch(async () => assert.fail(`Slurm did not start:\n${await sh(`tail -n 20 ${FOLDER}/*.log`)}`));

async function clusterTeam(work) {
  const box = await scriptedTeam({ work });
  Object.assign(box.env, { SLURM_CONF, OPENAI_API_KEY: "secret" });
  Deno.symlinkSync("/usr/bin/srun", `${box.bin}/srun`);
  await box.ok(["devices", "add", "gpu", "--exec", `OUT=${box.out} srun -p gpu`]);
  await box.ok(`harness set developer command --mode edit --command ${box.root}/agent.sh --device gpu`);
  return box;
}

Deno.test("each run is one Slurm job, which waits its turn, gets no key, and whose work lands", async () => {
  using box = await clusterTeam(`until [ -e "$OUT/go" ]; do sleep 0.1; done
    echo "$SLURM_JOB_ID $SLURM_JOB_PARTITION $OPENAI_API_KEY" > $TEAMWORK_TASK_KEY.txt
    tail -c +2 noise > $TEAMWORK_TASK_KEY.bin`);
  const noise = Uint8Array.from({ length: 3_000_000 }, () => Math.random() * 256);
  Deno.writeFileSync(`${box.project}/noise`, noise);
  box.git("add", "noise");
  box.git("commit", "-qm", "noise");
  for (const key of "ab") await box.ok(["task", "add", "developer", key, "--key", key, "--body", HOSTILE]);
  const watching = box.ok("start --watch");
  await eventually(async () => await slurm("squeue --noheader --format=%T | sort") === "PENDING\nRUNNING");
  box.write({ go: "" }, box.out);
  await watching;
  assert.deepEqual([box.read("a.txt"), box.read("b.txt")].sort(), ["1 gpu \n", "2 gpu \n"]);
  assert.deepEqual(Deno.readFileSync(`${box.project}/b.bin`), noise.subarray(1));
  assert.ok(box.output("work-b.1").includes(HOSTILE));
  assert.equal(await slurm("squeue --noheader --states=all --format=%T"), "COMPLETED\nCOMPLETED");
});

Deno.test("a cancelled job is resumed in a new one, and an interrupt ends running and queued jobs", async () => {
  using box = await clusterTeam(`echo $TURN >> turns.txt; echo $$ > "$OUT/pid.$TURN"; exec sleep 300`);
  await box.ok("task add developer One --key a");
  const stop = new AbortController();
  const watching = box.run("start --watch", { signal: stop.signal });
  await eventually(() => box.hasOutput("pid.1"));
  await slurm("scancel --partition=gpu");
  await eventually(() => box.hasOutput("pid.2"), 60_000);
  await box.ok("task add developer Two --key b");
  await eventually(() => slurm("squeue --noheader --states=PENDING"));
  stop.abort();
  await watching;
  assert.deepEqual(await Promise.all(["pid.1", "pid.2"].map((name) => isRunning(box.output(name)))), [false, false]);
  await eventually(async () => await slurm("squeue --noheader") === "");
  assert.equal(Deno.readTextFileSync(`${(await box.task("a")).worktree}/turns.txt`), "1\n2\n");
});
