import assert from "node:assert/strict";
import { TASKS } from "../../lib/engine/task.ts";
import { exists, readText } from "../../lib/platform/files.ts";
import { readHead } from "../../lib/store/ledger-file.ts";
import { readLines } from "../../lib/store/ledger-lines.ts";
import { bareTeam, finished, spawnCli } from "../store/support.ts";
import { Sandbox } from "../support/sandbox.ts";

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The ledger verifies, no task was claimed twice, and the index and the views are what a replay gives. */
async function assertSound(box, team, claimed) {
  const tasks = await team.read((state) => state.list(TASKS));
  const queue = `${team.paths.folder}/Roles/Developer/TaskQueue.md`;
  const view = readText(queue);
  Deno.removeSync(queue);
  assert.deepEqual(await team.replay((state) => state.list(TASKS)), tasks);
  assert.equal(readText(queue), view);
  assert.ok(!exists(`${team.paths.folder}/SetAside`), "a view was taken for edited");
  await box.ok("ledger verify");
  const claims = (await team.read((state) => state.events({ actionPrefix: "task.claim" }))).map(({ target }) => target);
  for (const refs of [claims, claimed]) assert.equal(new Set(refs).size, refs.length, "a task was claimed twice");
  assert.deepEqual(claimed.filter((ref) => !claims.includes(ref)), [], "acknowledged claims were lost");
  return tasks;
}

/** An append is over too soon for a timer to hit it, so some kills wait for the ledger to grow. */
function spinUntilGrown(path) {
  const { size } = Deno.statSync(path);
  for (const deadline = performance.now() + 200; performance.now() < deadline && Deno.statSync(path).size === size;);
}

async function killWriter(box, team, name, random) {
  const aimsAtAppend = random() < 0.15;
  const entry = ["--no-check", `${import.meta.dirname}/store-writer.ts`];
  const child = spawnCli(box, [box.project, name, aimsAtAppend ? "900000" : "0"], { entry });
  const [early, all] = child.stdout.tee();
  const output = Promise.all([all, child.stderr].map((stream) => new Response(stream).text()));
  // The first round runs cold and slowly, so a timed kill waits until it is over.
  for await (const text of early.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })) {
    if (aimsAtAppend || text.includes("claimed")) break;
  }
  if (aimsAtAppend) spinUntilGrown(team.paths.ledger);
  else await sleep(random() * 30);
  child.kill("SIGKILL");
  const [stdout, stderr] = await output;
  assert.equal((await child.status).signal, "SIGKILL", stderr);
  return stdout.split("\n").slice(0, -1).map((line) => JSON.parse(line));
}

function isTorn({ paths }) {
  const size = Deno.statSync(paths.ledger).size;
  const last = [...readLines(paths.ledger, Math.max(size - 2000, 0))].at(-1);
  return !last.terminated || last.text.includes('"more":true');
}

/** Writers are killed at random moments of their writes, a hundred to a team. */
export async function kills({ short, random }) {
  const seen = { kills: 0, acknowledged: 0, unacknowledged: 0, torn: 0, journals: 0, recoveryMs: 0 };
  for (let teams = short ? 1 : 10; teams > 0; teams--) {
    using box = Sandbox.repository();
    const team = await bareTeam(box);
    const lines = [];
    for (let n = 0; n < (short ? 60 : 100); n++, seen.kills++) {
      lines.push(...await killWriter(box, team, `w${n}`, random));
      seen.torn += isTorn(team);
      seen.journals += exists(`${team.paths.index}-journal`);
    }
    const values = (name) => lines.map((line) => line[name]).filter((value) => value !== undefined);
    const groups = Map.groupBy(await assertSound(box, team, values("claimed")), ({ tags }) => tags[0]);
    for (const [group, tasks] of groups) assert.equal(tasks.length, 3, `only part of command ${group} was kept`);
    assert.deepEqual(values("added").filter((group) => !groups.has(group)), [], "acknowledged commands were lost");
    assert.equal(readHead(team.paths).n, await team.read((state) => state.head.n));
    seen.acknowledged += values("added").length + values("claimed").length;
    seen.unacknowledged += groups.size - values("added").length;
    seen.recoveryMs = Math.max(seen.recoveryMs, ...values("recoveryMs"));
  }
  assert.ok(seen.journals > 0, "no kill fell inside a write");
  return `${seen.kills} SIGKILLs left ${seen.journals} index journals, ${seen.torn} torn tails and ` +
    `${seen.unacknowledged} whole but unacknowledged adds; all ${seen.acknowledged} acknowledged commands kept; ` +
    `slowest recovery ${Math.round(seen.recoveryMs)} ms`;
}

/** 64 processes add, list and claim, while the index is deleted and overwritten under them. */
export async function race({ short, random, entry }) {
  using box = Sandbox.repository();
  const team = await bareTeam(box);
  const run = async (...args) => {
    const { code, stdout, stderr } = await finished(spawnCli(box, ["--json", ...args], { entry }));
    assert.equal(code, 0, `${args.join(" ")}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  };
  const [added, claimed] = [[], []];
  let garbled = 0;
  const garble = () =>
    team.locked(() => {
      garbled++;
      if (!exists(team.paths.index)) return;
      if (random() < 0.5) return Deno.removeSync(team.paths.index);
      using index = Deno.openSync(team.paths.index, { write: true });
      index.seekSync(Math.floor(random() * index.statSync().size), Deno.SeekMode.Start);
      index.writeSync(Uint8Array.from({ length: 16 }, () => random() * 256));
    });
  const workers = Array.from({ length: 64 }, async (_, worker) => {
    for (let round = 0; round < (short ? 1 : 5); round++) {
      const { task } = await run("task", "add", "developer", `task ${worker}.${round}`);
      added.push(task.ref);
      assert.ok((await run("task", "list", "--limit", "0")).tasks.some(({ ref }) => ref === task.ref));
      if (random() < 0.2) await garble();
      claimed.push((await run("task", "next", `developer-${worker + 1}`)).tasks[0].ref);
    }
  });
  for (const { status, reason } of await Promise.allSettled(workers)) if (status === "rejected") throw reason;
  const tasks = await assertSound(box, team, claimed);
  assert.deepEqual(tasks.map(({ ref }) => ref).sort(), added.sort());
  return `${
    added.length * 3
  } commands from 64 processes, with the index spoiled ${garbled} times; nothing lost or shared`;
}

/** The project is cleaned, moved and copied between commands, and the clock jumps by years. */
export async function upheavals({ short, random }) {
  using box = Sandbox.repository();
  await bareTeam(box);
  const elsewhere = (n) => `${box.root}/place ${n}`;
  const UPHEAVALS = [
    async () => {
      box.git("clean", "-fdx");
      assert.match(await box.exits(1, "task add developer lost"), /ledger restore/);
      await box.ok("ledger restore");
    },
    (n) => Deno.renameSync(box.project, box.project = elsewhere(n)),
    (n) =>
      assert.ok(new Deno.Command("cp", { args: ["-R", box.project, box.project = elsewhere(n)] }).outputSync().success),
    async () => Deno.removeSync((await box.team()).paths.runtime, { recursive: true }),
    () => box.clockOffsetMs = (random() - 0.5) * 2e12,
  ];
  const [rounds, claimed] = [short ? 25 : 200, []];
  for (let n = 0; n < rounds; n++) {
    const { task } = await box.json(["task", "add", "developer", `task ${n}`]);
    await UPHEAVALS[Math.floor(random() * UPHEAVALS.length)](n);
    claimed.push((await box.json("task next developer")).tasks[0].ref);
    assert.equal(claimed[n], task.ref);
  }
  assert.equal((await assertSound(box, await box.team(), claimed)).length, rounds);
  return `${rounds} cleans, moves, copies, deletions of Runtime and clock jumps; nothing lost`;
}

/** A real file system is filled, and then made read-only. This needs Linux's user namespaces. */
export async function disk({ short, random }) {
  using box = new Sandbox();
  const isolated = (script, ...args) =>
    finished(new Deno.Command("unshare", {
      args: [
        "--user",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        `mount -t tmpfs -o size=8m tmpfs "$TMPDIR" && ${script}`,
        "sh",
        ...args,
      ],
      env: { TMPDIR: box.project },
      stdout: "piped",
      stderr: "piped",
    }).spawn());
  if (Deno.build.os !== "linux" || (await isolated("true")).code !== 0) {
    return "SKIPPED: cannot mount a file system here";
  }
  const freeBytes = Array.from({ length: short ? 9 : 60 }, (_, n) => n % 2 * Math.floor(random() ** 2 * 200_000));
  const script = [Deno.execPath(), "run", "-A", "--no-check", `${import.meta.dirname}/store-disk.ts`];
  const { code, stdout, stderr } = await isolated('exec "$@"', ...script, box.project, ...freeBytes.map(String));
  assert.equal(code, 0, stderr);
  return stdout.trim();
}
