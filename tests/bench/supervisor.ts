// What the engine and git add to agents that take no time of their own.
import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";
import { command, count, median, ms, seconds, time, timeAndMemory } from "./support.ts";

async function teamWith(agent, tasks, files = 1) {
  const box = Sandbox.repository();
  box.write(
    Object.fromEntries(Array.from({ length: files }, (_, n) => [`src/${n % 100}/${n}.txt`, `${n}\n`.repeat(50)])),
  );
  box.git("add", "src");
  box.git("commit", "-q", "-m", "files");
  await box.ok("init --no-docs --agents developer,reviewer --check true");
  await box.ok(["harness", "set", "all", "command", "--mode", "edit", "--command", agent]);
  const plan = { tasks: tasks.map((task, n) => ({ key: `k${n}`, role: "developer", title: `Task ${n}`, ...task })) };
  await box.ok("plan apply -", { stdin: JSON.stringify(plan) });
  return box;
}

const BRANCHLESS = { checkout: "none", review: false };

/** A chain of reviewed tasks. The first warms the worktrees, and is left out. */
async function chain(teamwork, files) {
  const agent = `date +%s%3N >> "$HOME/$TEAMWORK_JOB"; echo x > $TEAMWORK_TASK_KEY.txt; echo VERDICT: pass`;
  using box = await teamWith(
    agent,
    Array.from({ length: 16 }, (_, n) => ({ after: n > 0 ? [`k${n - 1}`] : [] })),
    files,
  );
  time(box, [...teamwork, "start", "--watch"]);
  const team = await box.team();
  const claims = await team.read((state) => state.events({ actionPrefix: "task.claim" }));
  const landed = await Promise.all(claims.map(async ({ target }) => Date.parse((await box.task(target)).updated)));
  const started = Deno.readTextFileSync(`${box.env.HOME}/work`).trim().split("\n").map(Number);
  const at = files > 1 ? `${count(files)} files` : "a small repository";
  return [
    {
      measure: `From done to the dependant's process, ${at}`,
      value: ms(median(started.slice(1).map((start, n) => start - landed[n]))),
      target: "100 ms",
    },
    {
      measure: `From claim to landed, with a review, ${at}`,
      value: ms(median(claims.map(({ ts }, n) => landed[n] - Date.parse(ts)).slice(1))),
      target: "400 ms",
    },
  ];
}

/** Eight layers of at most 64 tasks, each after two of the layer before: the ideal is eight rounds. */
async function wide(teamwork) {
  const [tasks, width, taskMs] = [500, 64, 2000];
  const after = (n) => n < width ? [] : [`k${n - width}`, `k${n - width - n % width + (n * 7 + 1) % width}`];
  using box = await teamWith(
    "sleep 2",
    Array.from({ length: tasks }, (_, n) => ({ ...BRANCHLESS, after: [...new Set(after(n))] })),
  );
  const { elapsed, megabytes } = timeAndMemory(box, teamwork, ["start", "--watch", "--max-parallel", "64"]);
  const over = Math.round(100 * (elapsed / (Math.ceil(tasks / width) * taskMs) - 1));
  return {
    measure: "64 agents, 500 tasks of 2 s",
    value: `${seconds(elapsed)}, ${over}% over the ideal; ${megabytes} MB`,
    target: "15%; 200 MB",
  };
}

async function flood(teamwork) {
  using box = await teamWith("yes 'a line of output from a talkative agent' | head -c 1000000000", [BRANCHLESS]);
  const { elapsed, megabytes } = timeAndMemory(box, teamwork, ["start", "--watch"]);
  return { measure: "An agent prints 1 GB", value: `${seconds(elapsed)}; ${megabytes} MB`, target: "200 MB" };
}

async function idle(teamwork) {
  using box = await teamWith("sleep 120", [BRANCHLESS]);
  const child = command(box, [...teamwork, "start", "--watch"], { stderr: "null" }).spawn();
  const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
  const tasks = `/proc/${child.pid}/task`;
  const busyNs = () =>
    [...Deno.readDirSync(tasks)]
      .reduce((sum, { name }) => sum + Number(Deno.readTextFileSync(`${tasks}/${name}/schedstat`).split(" ")[0]), 0);
  // V8 collects garbage a few times after a process falls idle, and then no more.
  await pause(40_000);
  const before = busyNs();
  await pause(20_000);
  const share = Math.max(0, busyNs() - before) / 20e9;
  assert.equal((await box.json("status")).agents[0].state, "working");
  child.kill();
  await child.status;
  return { measure: "Supervisor waiting on an agent", value: `${(100 * share).toFixed(3)}% of a core`, target: "0.1%" };
}

export async function bench(teamwork) {
  return [
    ...await chain(teamwork, 1),
    ...await chain(teamwork, 5000),
    await wide(teamwork),
    await flood(teamwork),
    await idle(teamwork),
  ];
}
