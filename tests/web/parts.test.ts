import assert from "node:assert/strict";
import { PARTS } from "../../lib/web/parts.ts";
import { scriptedTeam } from "../support/crew.ts";
import { Sandbox } from "../support/sandbox.ts";
import { addManyTasks, openDashboard, recordRun } from "./support.ts";

const TASK = { task: "developer:T-0001" };

Deno.test("a stream sends what has changed, and nothing else", async () => {
  using box = await scriptedTeam();
  await using site = await openDashboard(box);
  const updates = site.updates("part=status&part=board&part=cost");
  const next = async () => (await updates.next()).value;
  assert.deepEqual([(await next()).part, (await next()).part, (await next()).part], ["status", "board", "cost"]);
  for (const total of [1, 2]) {
    await box.ok(`task add developer Number-${total}`);
    const changed = Object.fromEntries([await next(), await next()].map(({ part, data }) => [part, data]));
    assert.deepEqual([changed.status.counts.todo, changed.board[0].total], [total, total]);
  }
  await updates.return();
  assert.match((await site.part("task", { task: "developer:T-0009" })).error, /T-0009/);
});

Deno.test("every part stays small in a large team, and says what it leaves out", async () => {
  using box = await scriptedTeam();
  await box.ok(["task", "add", "developer", "Long", "--body", "x".repeat(500_000)]);
  await addManyTasks(box, 2000);
  await using site = await openDashboard(box);
  for (const name of Object.keys(PARTS)) {
    const { error, bytes } = await site.part(name, { ...TASK, agent: "developer" });
    assert.ok(!error && bytes < 40_000, `${name}: ${error ?? bytes}`);
  }
  const [todo] = (await site.part("board")).data;
  assert.deepEqual([todo.cards.length, todo.total], [50, 2001]);
  assert.deepEqual((await site.part("board", { search: "NUMBER 1999" })).data[0].cards.map(({ key }) => key), [
    "k1999",
  ]);
  const { tasks, omitted, arrows, corners } = (await site.part("graph")).data;
  assert.equal(tasks.length + omitted, 2001);
  assert.ok(arrows.length > 0 && arrows.every(({ from, to }) => corners[from].x < corners[to].x));
});

Deno.test("a diff shows odd names and hidden characters, and a huge file hides no other", async () => {
  const work = `seq 20000 > a-huge.txt; git mv README.md 'a b.md'; printf 'ok\\342\\200\\256no\\n--x\\n' > z.txt`;
  using box = await scriptedTeam({ work });
  await box.ok("task add developer Change --no-review");
  await box.ok("start --watch");
  await using site = await openDashboard(box);
  const { commit, files: [renamed, huge, last] } = (await site.part("diff", TASK)).data;
  assert.equal(commit, (await box.task("Change")).mergeCommit);
  assert.deepEqual([renamed.path, renamed.notes], ["a b.md", ["rename from README.md"]]);
  assert.deepEqual([huge.added, huge.lines.length + huge.omitted], [20_000, 20_001]);
  assert.ok(huge.lines.length <= 2000);
  assert.deepEqual([last.path, last.lines.slice(1), last.removed], ["z.txt", ["+ok<U+202E>no", "+--x"], 0]);
});

Deno.test("a long log keeps its brief and its end, and only a run of the ledger names a log", async () => {
  const work = "seq 40000; sleep 1.1; printf '\\033[31mlast words\\033[0m'; touch made";
  using box = await scriptedTeam({ work });
  await box.ok("task add developer Chatter --no-review");
  await box.ok("start --watch");
  await using site = await openDashboard(box);
  const { brief, entries, restIn } = (await site.part("output", TASK)).data;
  assert.match(brief, /Chatter/);
  assert.equal(entries.at(-1).text, "last words");
  assert.match(restIn, /R-0001\.jsonl$/);
  assert.equal((await site.part("output", { run: "../../Ledger" })).data.run, null);
});

Deno.test("a cost that no harness gave stays unknown", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs --agents developer,reviewer");
  await recordRun(box, "developer", null, { inputTokens: 10, outputTokens: 5, microUsd: 250_000 });
  await recordRun(box, "developer", null);
  await recordRun(box, "reviewer", null);
  await using site = await openDashboard(box);
  const { agents, jobs } = (await site.part("cost")).data;
  const figures = ({ runs, unpriced, spend }) => [runs, unpriced, spend.microUsd];
  assert.deepEqual(agents.map(figures), [[2, 1, 250_000], [1, 1, null]]);
  assert.deepEqual(jobs.map(figures), [[3, 2, 250_000]]);
});
