import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

async function team() {
  const box = new Sandbox();
  await box.ok("init --no-git --no-docs --agents developer-1,developer-2,tester,reviewer");
  return box;
}

const titles = async (box, line) => (await box.json(line)).tasks.map(({ title }) => title);

Deno.test("tasks are claimed by priority, once, and only when they are ready and not another's", async () => {
  using box = await team();
  for (
    const task of ["low --priority p3", "high --priority P0", "after --deps high", "theirs --claimed-by developer-2"]
  ) {
    await box.ok(`task add developer ${task}`);
  }
  await box.ok("task add tester early --deps developer:T-0002@started");
  assert.equal((await box.json("task add developer HIGH")).added, false);
  await box.exits(3, "task next tester");
  assert.deepEqual(await titles(box, "task next developer-1 --peek"), ["high", "low"]);
  assert.deepEqual(await titles(box, "task next developer-1 --capacity 0"), ["high"]);
  assert.deepEqual(await titles(box, "task next developer-1 --capacity 5"), ["low"]);
  assert.deepEqual(await titles(box, "task next developer-2"), ["theirs"]);
  assert.deepEqual(await titles(box, "task next tester"), ["early"]);
  assert.deepEqual(await titles(box, "task list developer --status todo"), ["after"]);
  assert.equal((await box.json("task list --all --limit 2")).omitted, 3);
  assert.deepEqual(await titles(box, "task next developer-1 --capacity -1"), []);
});

Deno.test("bad input is refused and changes nothing", async () => {
  using box = await team();
  await box.ok("task add developer a --key a");
  await box.ok("task add developer b --deps a");
  await box.ok("task add tester c");
  const ledger = async () => Deno.readTextFileSync((await box.team()).paths.ledger);
  const before = await ledger();
  for (
    const [code, line] of [
      [1, "add nobody x"],
      [2, "add developer ' '"],
      [2, "add developer x --status done"],
      [2, "add developer x --key T-0009"],
      [1, "add developer x --key a"],
      [1, "add developer x --deps T-0009"],
      [2, "add developer x --deps a@later"],
      [1, "add developer x --claimed-by tester"],
      [1, "set developer a --deps b"],
      [1, "set developer a --deps a"],
      [2, "set developer a"],
      [1, "set developer a --check true"],
      [2, "set developer a --status done --force ' '"],
      [1, "show T-0001"],
      [1, "rm developer a"],
      [1, "rm developer b --by tester"],
      [1, "reclaim developer a --as tester --reason r"],
    ]
  ) await box.exits(code, `task ${line}`);
  assert.equal(await ledger(), before);
});

Deno.test("review and done are gated, and authorship outlives a reclaim", async () => {
  using box = await team();
  await box.ok("task add developer a");
  await box.ok("task add developer chore --no-review");
  await box.ok("task add developer checked --no-review --check false");
  await box.exits(2, "task set developer a --status review");
  await box.exits(2, "task set developer chore --status done");
  await box.exits(2, "task set developer checked --status done --evidence e");
  await box.ok("task set developer chore --status done --evidence e");
  await box.ok("task next developer-1");
  await box.ok("task reclaim developer a --as developer-2 --reason silent");
  await box.ok("selfcheck developer-2 a --note n --test t");
  await box.exits(2, "task set developer a --status done --evidence e");
  assert.deepEqual((await box.task("a")).authors, ["developer-1", "developer-2"]);
  await box.ok("task set developer a --status done --evidence e --force urgent");
  await box.exits(2, "task set developer a --status review");
  await box.ok("task rm developer checked");
  assert.equal((await box.json("task add developer d")).task.id, "T-0004");
});

Deno.test("a launched agent cannot reword, drop, force, or touch another's task", async () => {
  using box = await team();
  await box.ok("task add developer a --check false");
  await box.ok("task next developer-1");
  for (const edit of ["--title b", "--check true", "--owns x", "--status dropped", "--status done --force why"]) {
    await box.exits(1, `task set developer a ${edit}`, { env: { TEAMWORK_AGENT: "developer-1" } });
  }
  for (const edit of ["--status todo", "--claimed-by developer-2"]) {
    await box.exits(1, `task set developer a ${edit}`, { env: { TEAMWORK_AGENT: "developer-2" } });
  }
  await box.ok("task set developer a --check '' --by user");
  assert.equal((await box.task("a")).check, null);
});
