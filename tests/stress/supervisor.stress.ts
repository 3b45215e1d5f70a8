import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { MESSAGES } from "../../lib/engine/message.ts";
import { RUNS } from "../../lib/engine/run.ts";
import { OPEN, TASKS } from "../../lib/engine/task.ts";
import { readText } from "../../lib/platform/files.ts";
import { supervisorProcess } from "../../lib/supervisor/supervisor-file.ts";
import { isLandingMarked } from "../../lib/workflow/landing-marker.ts";
import { finished, spawnCli } from "../store/support.ts";
import { scriptedTeam } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";
import { busyTeam } from "./supervisor-team.ts";

const startWatching = (box, entry) => finished(spawnCli(box, ["start", "--watch"], { entry }));

function assertAllDone({ code, stdout, stderr }) {
  assert.equal(code, 0, `${stdout}${stderr}`);
}

/** Starts a supervisor and kills it. A landing is too short for a timer to hit often, so some kills wait for one. */
async function killSupervisor({ box, team, nextLife }, { random, entry }) {
  const child = spawnCli(box, ["start", "--watch"], { entry });
  let hasEnded = false;
  const ended = finished(child).finally(() => hasEnded = true);
  const until = async (condition) => {
    while (!hasEnded && !condition()) await sleep(2);
  };
  await until(() => supervisorProcess(team)?.pid === child.pid);
  const aimsAtLanding = random() < 0.35;
  if (aimsAtLanding) await until(() => isLandingMarked(team));
  await sleep(random() * (aimsAtLanding ? 60 : 700));
  if (!hasEnded) child.kill("SIGKILL");
  const result = await ended;
  nextLife();
  if (result.signal !== "SIGKILL") assertAllDone(result);
  return result.signal === "SIGKILL";
}

/** The supervisor is killed at random moments, again and again, until its team has finished. */
export async function supervisorKills({ short, random, entry }) {
  const wanted = short ? 8 : 100;
  const seen = { kills: 0, midRun: 0, midLanding: 0, tasks: 0, nextMs: [] };
  while (seen.kills < wanted) {
    await using busy = await busyTeam(short ? 4 : 8, random);
    const { box, team, keys } = busy;
    const isOpen = () => team.read((state) => state.count(TASKS, { status: OPEN }) > 0);
    for (let n = 0; seen.kills < wanted && await isOpen() && await killSupervisor(busy, { random, entry }); n++) {
      seen.kills++;
      seen.midLanding += isLandingMarked(team);
      const committed = readText(team.paths.ledger).replace(/(?:[^\n]*"more":true[^\n]*\n)*[^\n]*$/, "");
      const key = `late${n}`;
      const command = n < 2 ? ["task", "add", "developer", key, "--key", key] : ["status"];
      const started = performance.now();
      assertAllDone(await finished(spawnCli(box, command, { entry })));
      seen.nextMs.push(Math.round(performance.now() - started));
      if (n < 2) keys.push(key);
      assert.ok(readText(team.paths.ledger).startsWith(committed), "committed records were lost");
      seen.midRun += await team.read((state) => state.count(RUNS, { status: "running" }) > 0);
    }
    assertAllDone(await startWatching(box, entry));
    await busy.assertFinished();
    seen.tasks += keys.length;
  }
  const times = seen.nextMs.toSorted((a, b) => a - b);
  const measured = `${seen.kills} SIGKILLs, ${seen.midRun} during a run and ${seen.midLanding} while the base moved; ` +
    `${seen.tasks} tasks landed once; the next command took ${times[times.length >> 1]} ms, at most ${times.at(-1)}`;
  assert.ok(seen.midRun > 0 && (short || seen.midLanding > 0), measured);
  assert.ok(times.at(-1) < 1000, measured);
  return measured;
}

/** Supervisors that start together take turns, so each job runs once. */
export async function rivalSupervisors({ short, random, entry }) {
  const rounds = short ? 1 : 6;
  for (let n = 0; n < rounds; n++) {
    await using busy = await busyTeam(3, random);
    const rivals = Array.from({ length: 2 + n % 3 }, () => startWatching(busy.box, entry));
    (await Promise.all(rivals)).forEach(assertAllDone);
    await busy.assertFinished();
    const jobs = (await busy.box.runs()).map(({ job, task, status }) => `${job} ${task} ${status}`);
    assert.deepEqual(jobs, [...new Set(jobs)].filter((job) => job.endsWith("completed")));
  }
  return `${rounds} teams started by two to four supervisors at once; each job ran once`;
}

/** Each message is sent within moments of the last one's answer, which is when the supervisor leaves. */
export async function partingMessages({ short, random }) {
  using box = await scriptedTeam();
  const team = await box.team();
  const [rounds, supervisors] = [short ? 5 : 100, new Set()];
  try {
    for (let n = 1; n <= rounds; n++) {
      await box.ok(["send", "developer", `message ${n}`]);
      const deadline = performance.now() + 30_000;
      while (await team.read((state) => state.count(MESSAGES, { status: "answered" })) < n) {
        assert.ok(performance.now() < deadline, `message ${n} was never answered`);
        supervisors.add(supervisorProcess(team)?.pid);
        await sleep(2);
      }
      await sleep(random() ** 2 * 80);
    }
    assert.equal((await box.runs()).length, rounds);
  } finally {
    await box.ok("shutdown");
    await eventually(() => !supervisorProcess(team));
  }
  supervisors.delete(undefined);
  return `${rounds} messages, each answered once, by ${supervisors.size} supervisors`;
}

/** The time of day leaps by up to thirty years, either way, many times a second. */
export async function clockJumps({ short, random }) {
  const [rounds, size] = short ? [1, 3] : [5, 8];
  let jumps = 0;
  for (let n = 0; n < rounds; n++) {
    await using busy = await busyTeam(size, random);
    const timer = setInterval(() => (jumps++, busy.box.clockOffsetMs = (random() - 0.5) * 2e12), 50);
    await busy.box.ok("start --watch", { signal: AbortSignal.timeout(120_000) }).finally(() => clearInterval(timer));
    await busy.assertFinished();
    assert.equal((await busy.box.runs()).length, size * 2, "a job was run again");
  }
  return `${rounds * size} tasks worked on, reviewed and landed once under ${jumps} clock jumps`;
}
