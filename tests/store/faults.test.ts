import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";
import { addTasks, bareTeam, edit, titles } from "./support.ts";

Deno.test("after git clean, nothing starts afresh and ledger restore brings every team back", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs");
  await box.ok("task add developer one");
  await box.ok("task next developer");
  await addTasks(await bareTeam(box, "Other"), "elsewhere");
  const held = await box.team();
  const before = await box.json("task list");
  box.git("clean", "-fdx");

  assert.match(await box.exits(1, "task list"), /ledger restore/);
  await assert.rejects(held.read(() => {}), { code: "ledger-lost" });
  assert.match(await box.exits(1, "init --no-docs"), /ledger restore/);
  await box.exits(1, "ledger repair --reason x");
  assert.deepEqual((await box.json("ledger restore")).teams.map(({ team }) => team), ["MyProject", "Other"]);
  assert.deepEqual(await box.json("task list"), before);
  assert.match(Deno.readTextFileSync(`${held.paths.folder}/Roles/Developer/TaskQueue.md`), /T-0001 · one/);
  assert.equal(box.git("status", "--porcelain"), "");

  await box.ok("task add developer two");
  assert.match(await box.exits(1, "ledger restore"), /holds no other ledger/);
  box.git("clean", "-fdx");
  await box.ok("ledger restore --team my-project");
  assert.deepEqual(await titles(box), ["one", "two"]);
});

Deno.test("a discarded ledger is still on disk, and the team can start afresh", async () => {
  using box = Sandbox.repository();
  await addTasks(await bareTeam(box, "MyProject"), "old");
  box.git("clean", "-fdx");
  await box.exits(1, "ledger restore --discard", { env: { TEAMWORK_AGENT: "developer" } });
  const [{ setAside }] = (await box.json("ledger restore --discard")).teams;
  await box.ok("init --no-docs");
  assert.deepEqual(await titles(box), []);
  assert.match(Deno.readTextFileSync(setAside), /"title":"old"/);
});

Deno.test("an older ledger put in place is refused even without Runtime, and is set aside by a restore", async () => {
  using box = Sandbox.repository();
  const team = await bareTeam(box);
  await addTasks(team, "one");
  Deno.copyFileSync(team.paths.ledger, `${box.root}/backup`);
  await box.ok("task next developer");
  Deno.renameSync(`${box.root}/backup`, team.paths.ledger);
  Deno.removeSync(team.paths.runtime, { recursive: true });
  assert.match(await box.exits(1, "task next developer"), /5 were committed.*ledger restore/s);
  const [{ setAside }] = (await box.json("ledger restore")).teams;
  assert.match(Deno.readTextFileSync(setAside), /"title":"one"/);
  await box.exits(3, "task next developer");
});

Deno.test("without git, a deleted ledger is refused and its abridged views are not imported", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await addTasks(team, "one");
  Deno.removeSync(team.paths.ledger);
  assert.match(await box.exits(1, "task list"), /has no ledger.*Restore Ledger\.jsonl/s);
  await box.exits(1, "init --no-git");
  assert.match(await box.exits(1, "ledger verify"), /4 were committed/);
});

Deno.test("a project that is moved or copied goes on, and keeps its own ledger", async () => {
  using box = Sandbox.repository();
  await addTasks(await bareTeam(box), "one");
  const [moved, copied] = [`${box.root}/moved`, `${box.root}/copied`];
  assert.ok(new Deno.Command("cp", { args: ["-R", box.project, copied] }).outputSync().success);
  Deno.renameSync(box.project, moved);
  for (const cwd of [moved, copied]) {
    box.project = cwd;
    await box.ok(["task", "add", "developer", cwd]);
    box.git("clean", "-fdx");
    await box.ok("ledger restore");
    assert.deepEqual(await titles(box), ["one", cwd]);
    assert.equal([...Deno.readDirSync(`${cwd}/.git/teamwork/ledgers`)].length, 1);
  }
});

Deno.test("order comes from the ledger, not from a clock that jumps", async () => {
  using box = new Sandbox();
  await bareTeam(box);
  for (const years of [0, 30, -30, 1]) {
    box.clockOffsetMs = years * 365 * 86_400_000;
    await box.ok(["task", "add", "developer", `in ${years}`]);
  }
  const { tasks } = await box.json("task next developer --capacity 4");
  assert.deepEqual(tasks.map(({ title }) => title), ["in 0", "in 30", "in -30", "in 1"]);
  await box.ok("ledger verify");
});

Deno.test("a ledger that gained CRLF line ends or a byte order mark still verifies and goes on", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await addTasks(team, "one");
  edit(team.paths.ledger, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
  await box.ok("task add developer two");
  await box.ok("ledger verify");
  assert.deepEqual(await titles(box), ["one", "two"]);
});
