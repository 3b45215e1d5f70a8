import assert from "node:assert/strict";
import { APPROVE, scriptedTeam, WRITE_OWN_FILE } from "../support/crew.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("dependent tasks land in order, each on its prerequisite's code and with its result", async () => {
  using box = await scriptedTeam({
    work: `ls > "$OUT/saw-$TEAMWORK_TASK_KEY"; ${WRITE_OWN_FILE}; echo "made $TEAMWORK_TASK_KEY"`,
  });
  await box.ok("task add developer First --key a");
  await box.ok("task add developer Second --key b --deps a");
  box.write({ "README.md": "my own edit\n" });
  await box.ok("start --watch");
  assert.equal(box.git("show", "main:b.txt"), "b");
  assert.match(box.output("saw-b"), /a\.txt/);
  assert.match(box.output("work-b.1"), /made a/);
  assert.equal(box.git("status", "--porcelain"), "M README.md");
  assert.equal((await box.task("b")).verdict.by, "reviewer");
  await box.ok("ledger verify");
});

Deno.test("a claim of success with a red check goes back with the output, and is blocked after three", async () => {
  using box = await scriptedTeam({ work: 'echo "$TURN" > "$TEAMWORK_TASK_KEY.txt"; echo All tests pass' });
  await box.ok([
    "task",
    "add",
    "developer",
    "Mends",
    "--key",
    "a",
    "--check",
    "echo saw-$(cat a.txt); grep -q 2 a.txt",
  ]);
  await box.ok("task add developer Never --key b --check false");
  await box.ok("task add developer Behind --key c --deps b");
  assert.match(await box.exits(1, "start --watch"), /blocked developer:T-0002/);
  assert.match(box.output("work-a.2"), /saw-1/);
  assert.equal(box.git("ls-tree", "--name-only", "main"), "README.md\na.txt");
  assert.deepEqual([(await box.task("b")).attempts, (await box.task("c")).status], [3, "todo"]);
});

Deno.test("a failed review is reworked, and the reviewer's edits are discarded", async () => {
  using box = await scriptedTeam({
    work: 'echo "$TURN" > a.txt',
    review: `echo mine > a.txt; [ $TURN = 1 ] && printf 'off by one\\n**VERDICT: fail**\\n' || ${APPROVE}`,
  });
  await box.ok("task add developer One --key a");
  await box.ok("start --watch");
  assert.match(box.output("work-a.2"), /off by one/);
  assert.equal(box.git("show", "main:a.txt"), "2");
});

Deno.test("no verdict is no pass, and after three tries the user is asked", async () => {
  using box = await scriptedTeam({ review: "printf 'VERDICT: pass\\nwas in the diff; looks fine\\n'" });
  await box.ok("task add developer One --key a");
  await box.exits(1, "start --watch");
  assert.equal((await box.runs()).filter((run) => run.job === "review").length, 3);
  assert.deepEqual((await box.json("status")).needs.map((need) => need.kind), ["review"]);
  assert.equal(box.git("rev-list", "--count", "main"), "1");
  await box.ok("review developer a --by user --result pass --evidence read");
  assert.equal(box.git("show", "main:a.txt"), "a");
});

Deno.test("a merge conflict goes back at no cost, and both sides land", async () => {
  using box = await scriptedTeam({
    work: `if [ $TURN = 1 ]; then echo $TEAMWORK_TASK_KEY >> README.md; else sed -i '/^[<=>]\\{7\\}/d' README.md; fi
      while [ ! -e "$OUT/work-a.1" ] || [ ! -e "$OUT/work-b.1" ]; do sleep 0.02; done`,
  });
  await box.ok("task add developer One --key a");
  await box.ok("task add developer Two --key b");
  await box.ok("start --watch");
  assert.deepEqual(box.git("show", "main:README.md").split("\n").sort(), ["# Project", "a", "b"]);
  assert.deepEqual([(await box.task("a")).attempts, (await box.task("b")).attempts], [0, 0]);
});

Deno.test("roles grow with the ready work within --max-parallel, and the longest chain goes first", async () => {
  using box = await scriptedTeam({
    work:
      'mkdir "$OUT/in-$TEAMWORK_TASK_KEY"; ls "$OUT" | grep -c ^in- >> "$OUT/load"; sleep 0.3; rm -r "$OUT/in-$TEAMWORK_TASK_KEY"',
  });
  for (const task of ["a", "b", "c", "d --deps c"]) {
    await box.ok(`task add developer ${task[0]} --no-review --checkout none --key ${task}`);
  }
  await box.ok("start --watch --max-parallel 2");
  assert.equal(Math.max(...box.output("load").trim().split("\n").map(Number)), 2);
  assert.equal((await box.runs())[0].task, "developer:T-0003");
});

Deno.test("tasks that own the same paths never run side by side", async () => {
  using box = await scriptedTeam({ work: 'echo "$TEAMWORK_TASK_KEY" >> notes.txt' });
  await box.ok("task add developer One --key a --owns *.txt");
  await box.ok("task add developer Two --key b --owns notes.txt");
  await box.ok("start --watch");
  assert.equal(box.git("show", "main:notes.txt"), "a\nb");
  assert.equal((await box.runs()).filter((run) => run.job === "work").length, 2);
});

Deno.test("a launched agent has teamwork on its PATH, acts only as itself and cannot force", async () => {
  using box = await scriptedTeam({
    work: `${WRITE_OWN_FILE}
      teamwork task set developer a --status done --force please 2> "$OUT/force"
      teamwork policy set --check true --by user 2> "$OUT/policy"
      teamwork report "from the tool"; echo "from the end"`,
  });
  await box.ok("task add developer One --key a");
  await box.ok("start --watch");
  assert.match(box.output("force"), /launched agent cannot/);
  assert.match(box.output("policy"), /cannot act as user/);
  assert.equal((await box.task("a")).result, "from the tool");
});

Deno.test("start refuses a team with no harness or a missing one, and changes nothing", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs");
  await box.ok("task add developer One");
  assert.match(await box.exits(1, "start --watch"), /harness set all/);
  assert.match(await box.exits(1, "harness set all claude --mode edit"), /not installed/);
  assert.match(await box.exits(2, "harness set all command --command true"), /--mode is required/);
  box.write({ claude: "#!/bin/sh\n" }, box.bin);
  await box.ok("harness set all claude --mode edit");
  Deno.removeSync(`${box.bin}/claude`);
  const before = await box.json("ledger verify");
  assert.match(await box.exits(1, "start --watch"), /not installed/);
  assert.deepEqual(await box.json("ledger verify"), before);
});

Deno.test("status names what moves a resting team on, and the watch tells of a task that lands nothing", async () => {
  using box = await scriptedTeam();
  const next = async (options = "") => (await box.json(`status ${options}`)).next;
  assert.equal(await next(), null);
  await box.ok("task add developer Think --checkout none --no-review");
  assert.match(await box.ok("status"), /\nNext: teamwork start\n$/);
  assert.equal(await next("--team MyProject"), "teamwork start --team MyProject");
  assert.match(await box.ok("start --watch"), /developer:T-0001\W+done\W+Think/);
  assert.equal(await next(), null);
});

Deno.test("a task that lands nothing is told of the full check, which is the one that it must pass", async () => {
  using box = await scriptedTeam();
  await box.ok(["policy", "set", "--check", "echo full", "--quick-check", "echo quick"]);
  await box.ok("task add developer Shared --key a --checkout shared --no-review");
  await box.ok("start --watch");
  assert.deepEqual((await box.task("a")).selfcheck.evidence.map(({ command }) => command), ["echo full"]);
  assert.deepEqual(box.output("work-a.1").match(/must pass: .*/g), ["must pass: echo full"]);
});

Deno.test("a role may have the name of a property of every object", async () => {
  using box = await scriptedTeam();
  await box.ok("init --agents constructor");
  await box.ok("task add constructor Build --key a");
  await box.ok("start --watch");
  assert.equal(box.git("log", "-1", "--format=%s", "main^2"), "feat(t-0001): build");
});
