import assert from "node:assert/strict";
import { RED_LINES } from "../../lib/engine/red-line.ts";
import { put } from "../../lib/engine/state.ts";
import { Sandbox } from "../support/sandbox.ts";
import { addTasks, bareTeam, edit, titles } from "./support.ts";

const queueOf = (team) => `${team.paths.folder}/Roles/Developer/TaskQueue.md`;
const headings = (path) => Deno.readTextFileSync(path).match(/^## .*/gm) ?? [];

Deno.test("a queue's view follows its tasks, and no other file is written", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  using other = Deno.openSync(`${team.paths.folder}/Roles/Reviewer/TaskQueue.md`);
  await addTasks(team, "later", { title: "urgent", priority: "P0", body: "Why." });
  await box.ok("task next developer");
  assert.deepEqual(headings(queueOf(team)), ["## T-0002 · urgent", "## T-0001 · later"]);
  assert.match(Deno.readTextFileSync(queueOf(team)), /urgent\n- priority: P0\n- status: doing\n(- .*\n)+\nWhy\.\n/);
  using own = Deno.openSync(queueOf(team));
  await team.replay(() => {});
  assert.deepEqual([own.statSync().nlink, other.statSync().nlink], [1, 1]);
});

Deno.test("records of every kind reach their view", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs");
  const { folder } = (await box.team()).paths;
  const commands = {
    "Roles/Developer/ShortTermMemory.md": "remember developer needle",
    "Global/GlobalMemory.md": "global needle",
    "Criteria.md": "criteria add --id AC-1 --text needle",
    "Tests.md": "tests add --layer unit --area needle",
    "TestPlan.md": "tests require --area needle --layers unit --by ceo --reason r",
    "Disputes.md": "dispute open --by tester --against developer --topic needle --evidence e --position p",
    "Decisions.md": "decision add --by architect --decision needle --evidence e",
    "Global/RedLines.md": "redline record --by developer --action needle --why w",
    "Skills.md": "skill create --by developer --name needle --for d --allow-main",
  };
  for (const [file, command] of Object.entries(commands)) {
    assert.deepEqual(headings(`${folder}/${file}`), [], file);
    await box.ok(command);
    assert.equal(headings(`${folder}/${file}`).length, 1, file);
    assert.match(Deno.readTextFileSync(`${folder}/${file}`), /needle/);
  }
});

Deno.test("a view is bounded and shows open work first, while an export is complete", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  const body = "word ".repeat(1000).trim();
  const many = Array.from({ length: 200 }, (_, n) => ({ title: `t${n}`, body, status: n < 100 ? "done" : "todo" }));
  await addTasks(team, ...many, { title: "urgent", priority: "P0" });
  assert.deepEqual(headings(queueOf(team)).slice(0, 2), ["## T-0201 · urgent", "## T-0101 · t100"]);
  assert.match(Deno.readTextFileSync(queueOf(team)), /Not every record is shown/);
  assert.ok(Deno.statSync(queueOf(team)).size < 40_000);

  assert.match(await box.ok("export out"), /exported 201 records/);
  assert.equal(box.read("out/Roles/Developer/TaskQueue.md").split(`\n${body}\n`).length, 201);
  assert.match(await box.exits(1, "export out"), /not empty/);
  assert.match(await box.exits(1, "export out/Criteria.md"), /cannot write/);
});

Deno.test("an edited view opens no gate, and is set aside when its records change", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await addTasks(team, "one");
  for (const number of [1, 2]) {
    edit(queueOf(team), (text) => `${text.replace("status: todo", "status: done")}my note ${number}\n`);
    Deno.removeSync(team.paths.index);
    assert.equal((await box.task("T-0001")).status, "todo");
    assert.match(await box.ok(["task", "add", "developer", `more ${number}`]), /edited text was moved/);
    const aside = `${team.paths.folder}/SetAside/Roles/Developer/TaskQueue.${number}.md`;
    assert.ok(Deno.readTextFileSync(aside).endsWith(`my note ${number}\n`));
    assert.doesNotMatch(Deno.readTextFileSync(queueOf(team)), /my note|status: done/);
  }
});

/** Runs `action` with each sync of the ledger slow, and `meanwhile` happening in it. */
async function withSlowSync(meanwhile, action) {
  const { syncData } = Deno.FsFile.prototype;
  Deno.FsFile.prototype.syncData = async function () {
    await new Promise((resolve) => setTimeout(resolve, 200));
    meanwhile();
    return syncData.call(this);
  };
  try {
    await action();
  } finally {
    Deno.FsFile.prototype.syncData = syncData;
  }
}

Deno.test("an edit saved while the ledger syncs is set aside too", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await withSlowSync(() => edit(queueOf(team), (text) => `${text}my note\n`), () => addTasks(team, "one"));
  assert.match(Deno.readTextFileSync(`${team.paths.folder}/SetAside/Roles/Developer/TaskQueue.1.md`), /my note/);
  assert.deepEqual(headings(queueOf(team)), ["## T-0001 · one"]);
});

Deno.test("a sync that fails leaves no trace in the ledger, the head or the view", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  const files = () => [team.paths.ledger, team.paths.head, queueOf(team)].map((path) => Deno.readTextFileSync(path));
  const before = files();
  const fail = () => assert.fail(new Error("Input/output error (os error 5)"));
  await withSlowSync(fail, () => assert.rejects(addTasks(team, "one"), { code: "disk" }));
  assert.deepEqual(files(), before);
  assert.deepEqual(await titles(box), []);
});

Deno.test("the next command writes the views that a dead writer did not", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  const left = [team.paths.index, team.paths.head, queueOf(team)]
    .map((path) => ({ path, bytes: Deno.readFileSync(path), time: Deno.statSync(path).mtime }));
  await addTasks(team, "one");
  for (const { path, bytes, time } of left) {
    Deno.writeFileSync(path, bytes);
    Deno.utimeSync(path, time, time);
  }
  using index = Deno.openSync(team.paths.index);
  assert.deepEqual(await titles(box), ["one"]);
  assert.deepEqual(headings(queueOf(team)), ["## T-0001 · one"]);
  assert.equal(index.statSync().nlink, 1, "it caught up without a rebuild");
});

Deno.test("a record whose id holds a NUL reaches its view", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await box.ok("redline record --by developer --action force-push --why history");
  await team.write({}, (draft) => {
    const line = { ...draft.list(RED_LINES)[0], id: "RL-a\0b" };
    draft.record({ action: "redline.record", target: line.id }, put(RED_LINES, line.id, line));
  });
  assert.match(headings(`${team.paths.folder}/Global/RedLines.md`).join("\n"), /^## RL-a\ufffdb/m);
});

Deno.test("a view that cannot be written stops no command", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  Deno.removeSync(queueOf(team));
  Deno.mkdirSync(queueOf(team));
  await box.ok("task add developer one");
  assert.deepEqual(await titles(box), ["one"]);
});

Deno.test("no title, tag or body can forge a record or a field", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  const forgery = ["\n", "\r", "\v", "\f", "\x1c", "\x85", "\u2028"].map((end) => `${end}## T-0099 · x${end}`).join("");
  await addTasks(team, {
    title: `a${forgery}\x1b[2J`,
    tags: ["\n- status: done"],
    body: `## T-0098 · y${forgery}\x1b[2J`,
  });
  await box.ok("export out");
  for (const path of [queueOf(team), `${box.project}/out/Roles/Developer/TaskQueue.md`]) {
    assert.equal(headings(path).length, 1);
    assert.deepEqual(Deno.readTextFileSync(path).match(/^- status.*/gm), ["- status: todo"]);
    assert.doesNotMatch(Deno.readTextFileSync(path), /[^\n\P{Cc}]|\u2028/u);
  }
});
