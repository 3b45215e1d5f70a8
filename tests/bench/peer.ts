// Side by side with Seeds, the fastest comparable tracker, which this installs from npm into a scratch folder.
import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";
import { command, interleaved, ms, sentence, teamOf, time } from "./support.ts";

const TASKS = 10_000;
const [ADDERS, EACH] = [16, 5];

function seedsProject() {
  const box = Sandbox.repository();
  const args = ["install", "--prefix", box.root, "--ignore-scripts", "@os-eco/seeds-cli@0.5.13", "bun@1.5.0"];
  assert.ok(new Deno.Command("npm", { args, stdout: "null", stderr: "inherit" }).outputSync().success);
  const modules = `${box.root}/node_modules`;
  const bun = [...Deno.readDirSync(`${modules}/@oven`)].map(({ name }) => name).sort()[0];
  box.seeds = [`${modules}/@oven/${bun}/bin/bun`, `${modules}/@os-eco/seeds-cli/src/index.ts`];
  time(box, [...box.seeds, "init"]);
  const id = (n) => `p-${String(n).padStart(4, "0")}`;
  const at = "2027-01-01T00:00:00.000Z";
  const records = Array.from({ length: TASKS }, (_, n) => ({
    id: id(n),
    title: sentence(n),
    description: `Details of ${sentence(n + 1)}.`,
    status: "open",
    type: "task",
    priority: 2,
    createdAt: at,
    updatedAt: at,
    ...n % 3 === 2 && { blockedBy: [id(n - 1)] },
    ...n % 3 === 1 && n + 1 < TASKS && { blocks: [id(n + 1)] },
  }));
  box.write({ ".seeds/issues.jsonl": records.map((record) => `${JSON.stringify(record)}\n`).join("") });
  return box;
}

function seedsClaim(box) {
  const started = performance.now();
  const { stdout } = command(box, [...box.seeds, "ready", "--limit", "1", "--json"], { stdout: "piped" }).outputSync();
  const [{ id }] = JSON.parse(new TextDecoder().decode(stdout)).issues;
  time(box, [...box.seeds, "update", id, "--status", "in_progress", "--assignee", "a", "--json"]);
  return performance.now() - started;
}

async function addsPerSecond(box, argvFor) {
  const started = performance.now();
  await Promise.all(Array.from({ length: ADDERS }, async (_, adder) => {
    for (let n = 0; n < EACH; n++) assert.ok((await command(box, argvFor(`race ${adder} ${n}`)).output()).success);
  }));
  return ADDERS * EACH * 1000 / (performance.now() - started);
}

export async function bench(teamwork) {
  using ours = await teamOf(TASKS);
  using theirs = seedsProject();
  const add = (title) => [...teamwork, "task", "add", "developer", title, "--body", "Details", "--json"];
  const create = (title) => [...theirs.seeds, "create", "--title", title, "--description", "Details", "--json"];
  const times = interleaved({
    claim: () => time(ours, [...teamwork, "task", "next", "developer", "--json"]),
    theirClaim: () => seedsClaim(theirs),
    add: (round) => time(ours, add(`new ${round}`)),
    theirAdd: (round) => time(theirs, create(`new ${round}`)),
    list: () => time(ours, [...teamwork, "task", "list", "--all", "--limit", "0", "--json"]),
    theirList: () => time(theirs, [...theirs.seeds, "list", "--limit", "100000", "--json"]),
  });
  const total = async () => (await ours.json("task list --limit 1")).omitted;
  const before = await total();
  const [rate, theirRate] = [await addsPerSecond(ours, add), await addsPerSecond(theirs, create)];
  const lost = ADDERS * EACH - (await total() - before);
  const versus = (one, other) => `${ms(one)} against ${ms(other)}: ${(other / one).toFixed(1)}x faster`;
  return [
    { measure: "Pick and claim, 10,000 tasks", value: versus(times.claim, times.theirClaim), target: "4x" },
    { measure: "Add, 10,000 tasks", value: versus(times.add, times.theirAdd), target: "2.5x" },
    { measure: "List 10,000 tasks as JSON", value: versus(times.list, times.theirList), target: "1x" },
    {
      measure: "16 processes adding at once, 10,000 tasks",
      value: `${Math.round(rate)} a second against ${Math.round(theirRate)}: ${
        (rate / theirRate).toFixed(1)
      }x; ${lost} lost`,
      target: "2x; none lost",
    },
  ];
}
