import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { addTask } from "../../lib/engine/task-add.ts";
import { teamRecord } from "../../lib/engine/team.ts";
import { landingTrailers } from "../../lib/git/landings.ts";
import { counter, project } from "../checks/support.ts";
import { Sandbox, words } from "../support/sandbox.ts";

async function stopped() {
  const box = await project();
  await box.ok("criteria add --text holds --check true");
  await box.ok("verify");
  assert.match(await box.ok("loop"), /^STOP/);
  return box;
}

/** Runs the command of the first reason until there is none, and returns the reasons' codes. */
async function followAdvice(box) {
  const codes = [];
  for (let reason; (reason = (await box.json("loop")).reasons[0]); codes.push(reason.code)) {
    assert.ok(codes.length < 12, `stuck at ${reason.message}`);
    await box.ok(words(reason.command.replace("COMMAND", "true").replace("REVIEWER", "reviewer-1")).slice(1));
  }
  return codes;
}

Deno.test("each reason to continue names the command that clears it", async () => {
  using box = await project();
  assert.match(await box.exits(1, "loop"), /^CONTINUE/);
  assert.deepEqual(await followAdvice(box), ["no-criteria", "criterion"]);
  await box.ok("criteria add --text 'reads well'");
  await box.ok("tests add --layer unit --area core");
  await box.ok("tests require --area core --layers unit,security");
  await box.ok("dispute open --by tester --against developer --topic Design --evidence slow");
  await box.ok("redline record --by developer --action push --why history");
  await box.ok("tests add --layer integration --area core --owner developer --command true --force alone");
  box.commit({ "app.txt": "two" });
  assert.deepEqual(await followAdvice(box), [
    "criterion",
    "criterion",
    "test",
    "missing-layer",
    "test",
    "dispute",
    "red-line",
    "force",
  ]);
  await box.ok("task add developer Think --checkout none --status blocked");
  assert.deepEqual(await followAdvice(box), ["open-task", "open-task", "open-task", "open-task"]);
});

Deno.test("verify runs each command once, and a red one undoes STOP", async () => {
  using box = await project();
  const runs = counter(box);
  const command = `${runs.command}; test ! -f '${box.root}/down'`;
  await box.ok(["criteria", "add", "--text", "up", "--check", command]);
  await box.ok(["tests", "add", "--layer", "unit", "--command", command]);
  await box.ok("tests require --area general --layers unit");
  assert.match(await box.ok("verify"), /pass AC-1, TS-0001/);
  await box.ok("loop");
  assert.equal(runs.count(), 1);
  box.write({ down: "" }, box.root);
  await box.exits(1, "verify");
  assert.match(await box.exits(1, "loop"), /AC-1 is failing[^]*TS-0001 is failing/);
});

Deno.test("loop stays short however much is open, and free text never becomes shell syntax", async () => {
  using box = await stopped();
  await (await box.team()).write({}, (draft) => {
    for (let n = 0; n < 500; n++) addTask(draft, { role: "developer", title: `Task ${n} ${"x".repeat(500)}` });
  });
  await box.ok(["tests", "require", "--area", "$(reboot)", "--layers", "unit"]);
  const output = await box.exits(1, "loop");
  assert.ok(output.length < 1500 && output.includes("495 more"), output);
  assert.doesNotMatch(output, /--area \$/);
  assert.equal((await box.json("loop --full")).reasons.length, 501);
});

Deno.test("an edited index does not reach STOP", async () => {
  using box = await stopped();
  await box.ok("criteria add --text unmet");
  const index = new DatabaseSync((await box.team()).paths.index);
  index.exec("DELETE FROM records WHERE id = 'AC-2'");
  index.close();
  assert.match(await box.exits(1, "loop"), /AC-2 is open/);
});

Deno.test("a damaged ledger means CONTINUE", async () => {
  using box = await stopped();
  const { ledger } = (await box.team()).paths;
  Deno.writeTextFileSync(ledger, Deno.readTextFileSync(ledger).replace("holds", "folds"));
  assert.match(await box.exits(1, "loop"), /^CONTINUE\n.*does not verify/);
  assert.deepEqual(await followAdvice(box), ["ledger-damaged", "force"]);
});

Deno.test("a ledger that verifies, but lacks the record that a landing anchored, means CONTINUE", async () => {
  using box = await stopped();
  const team = await box.team();
  const anchor = async () => {
    const trailers = await team.read((state) => landingTrailers(teamRecord(state), state.head));
    const lines = Object.entries(trailers).map(([name, value]) => `${name}: ${value}`);
    box.git("commit", "-q", "--allow-empty", "-m", "chore(records): land", "-m", lines.join("\n"));
  };
  const earlier = Deno.readTextFileSync(team.paths.ledger);
  await box.ok("criteria add --text inconvenient");
  await anchor();
  Deno.writeTextFileSync(team.paths.ledger, earlier);
  Deno.removeSync(team.paths.runtime, { recursive: true });
  await box.ok("verify");
  await box.ok("ledger verify");
  await anchor();
  assert.match(await box.exits(1, "loop"), /anchor/);
  assert.deepEqual(await followAdvice(box), ["ledger-anchor"]);
});

Deno.test("without git, checks run in the project and go stale when a task is finished", async () => {
  using box = new Sandbox();
  await box.ok("init --no-git");
  box.write({ "app.txt": "one" });
  await box.ok("criteria add --text holds --check 'grep one app.txt'");
  await box.ok("verify");
  await box.ok("loop");
  await box.ok("task add developer Chore --no-review");
  await box.ok("task set developer T-0001 --status done --evidence did");
  assert.deepEqual(await followAdvice(box), ["criterion"]);
  await box.ok("clean");
});
