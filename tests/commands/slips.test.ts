// Slips of the finger and steps in the wrong order: each must cost nothing, and name the way on.
import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";
import { briefs, makes, person, script } from "../support/scripted-goal.ts";
import { teamBox } from "../teams/support.ts";

/** The command that some output names after these words. */
const named = (output, words) => new RegExp(`${words}: teamwork (.*)`).exec(output)[1];

Deno.test("run takes no subcommand or plan file for a goal", async () => {
  using box = Sandbox.repository();
  const agent = script(box, makes("a"));
  const meant = { status: /teamwork status/, Resume: /teamwork run$/m, stop: /shutdown/, "plan.yaml": /plan apply/ };
  for (const word in meant) assert.match(await box.exits(2, `run ${word} ${agent} --yes`), meant[word]);
  assert.match(await box.exits(1, "status"), /no team/);
  await box.ok(`run "Stop plan.yaml" ${agent} --yes`);
});

Deno.test("run asks again after a mistyped harness or mode", async () => {
  using box = new Sandbox();
  box.write({ codex: "#!/bin/sh\nexit 1\n" }, box.bin);
  const user = person("codx", "codex claude", "Codex", "edti", "plan", "edit");
  assert.match(await box.exits(1, "run Goal", user), /architect on codex/);
  assert.match(user.seen[1], /no harness named "codx"/);
  assert.match(user.seen[2], /claude is not among/);
  assert.equal(user.seen.length, 6);
});

Deno.test("a mistyped answer to a plan goes to no planner", async () => {
  using box = Sandbox.repository();
  const agent = script(box, makes("a"));
  assert.equal((await box.json(`run Goal ${agent}`, person("yy", "q"))).ending, "unconfirmed");
  assert.equal(briefs(box, "plan").length, 1);
  await box.ok("run", person("简化", "yse", "y"));
  assert.deepEqual(briefs(box, "plan").map((brief) => brief.includes("简化")), [false, true]);
});

Deno.test("each proposed command can be kept, dropped or replaced at the terminal", async () => {
  using box = Sandbox.repository({ "deno.json": '{ "tasks": { "test": "false" } }', ".gitignore": ".env\n" });
  box.write({ ".env": "" });
  const agent = script(box, makes("a"));
  assert.match(await box.exits(1, `run Goal ${agent}`, person("n", "")), /not confirmed/);
  await box.ok("run", person("m", "n", "test ! -e .env", "n", "y"));
  assert.match(briefs(box, "make")[0], /must pass: test ! -e \.env/);
});

Deno.test("the commands that end run work as printed", async () => {
  using box = Sandbox.repository();
  await box.exits(1, `run First ${script(box, makes("a"), makes("b"))}`);
  const saved = await box.ok('run Second --plan-only "my plan.json"');
  for (const command of named(saved, "then").split(" && teamwork ")) await box.ok(command);
  await box.ok(named(await box.exits(1, "run --team First"), "Carry it out with"));
  assert.deepEqual([box.read("a"), box.read("b")], ["", ""]);
});

Deno.test("doctor says what to do only when no agent CLI is installed", async () => {
  using box = new Sandbox();
  assert.match(await box.ok("doctor"), /No agent CLI is on PATH/);
  box.write({ codex: "#!/bin/sh\necho 1.2.3\n" }, box.bin);
  assert.doesNotMatch(await box.ok("doctor"), /No agent CLI/);
});

Deno.test("the teams commands speak of teams and teammates, and lead from one step to the next", async () => {
  using box = await teamBox("--enable-worktrees");
  const add = (options) => `teams add t command Work --mode edit --command "touch api.txt" ${options}`;
  assert.match(await box.exits(1, "teams status tt"), /The teams are: T\. .*teams create/);
  assert.match(await box.exits(1, "teams start t"), /no teammate\n.*teams add T/);
  const added = await box.ok(add("--name api"));
  assert.match(await box.exits(1, add("--name api")), /teammate named api already/);
  assert.match(await box.exits(1, add("--name ui --after apu")), /"apu"[^]*The team has api/);
  const finished = await box.ok(named(added, "Launch the team with"));
  await box.ok(named(finished, "Land a branch with").replaceAll("NAME", "api"));
  assert.equal(box.read("api.txt"), "");
});

Deno.test("a flow names a command of its own mode, and a debate the step that is missing", async () => {
  using box = new Sandbox();
  await box.ok("flow init line -g Goal");
  assert.match(await box.exits(1, "flow ready line"), /teamwork flow next line/);
  await box.ok("flow init talk -m debate -g Why");
  await box.ok("flow add-debater talk ann");
  assert.doesNotMatch(await box.exits(1, "flow add-debater talk ann"), /--force/);
  await box.ok(named(await box.ok("flow round talk start"), "Record each answer with").replace("AGENT", "ann"));
  await box.ok(named(await box.ok("flow round talk synthesize"), "is in"));
  await box.ok(named(await box.ok("flow round talk synthesize"), "is in").replace("AGENT", "ann"));
  assert.doesNotMatch(await box.ok("flow round talk synthesize"), /stays open/);
});
