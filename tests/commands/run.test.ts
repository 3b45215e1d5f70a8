import assert from "node:assert/strict";
import { exists, readText } from "../../lib/platform/files.ts";
import { listProcesses } from "../../lib/platform/process-table.ts";
import { lastFencedBlock } from "../../lib/supervisor/goal/planner-brief.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { briefs, doing, makes, person, script } from "../support/scripted-goal.ts";

Deno.test("run goes from an empty folder to STOP through a bad plan, a seam and a failed attestation", async () => {
  using box = new Sandbox();
  const criteria = [
    { id: "AC-1", text: "a and b agree", check: 'test "$(cat a)" = "$(cat b)" || { echo they differ; false; }' },
    { id: "AC-2", text: "It is explained", owner: "reviewer" },
  ];
  const tests = [{ layer: "unit", command: "test -s a" }];
  const agent = script(
    box,
    { criteria, tasks: [doing("a", "true", { after: ["nothing"] })] },
    { criteria, tests, tasks: [doing("a", "echo 1 > a", { check: "test -s a" }), doing("b", "echo 2 > b")] },
    { criteria: [{ ...criteria[0], check: "true" }] },
    { tasks: [doing("seam", "echo 1 > b")] },
    { tasks: [doing("explain", "echo How > README.md")] },
  );
  const output = await box.ok(`run "Make a and b agree" ${agent} --check "test ! -e planner-was-here" --yes`);
  assert.deepEqual([box.read("a"), box.read("b"), box.read("README.md")], ["1\n", "1\n", "How\n"]);
  assert.equal(box.git("ls-files"), ".gitignore\nREADME.md\na\nb");
  assert.equal(box.git("status", "--porcelain"), "");
  const plans = briefs(box, "plan");
  assert.match(plans[1], /plan:\d+: dependency "nothing" was not found/);
  assert.match(plans[2], /AC-1 is failing[^]*\nthey differ/);
  assert.match(plans[3], /a later plan cannot change AC-1/);
  assert.match(plans[4], /architect did not pass AC-2/);
  assert.match(output, /AC-1 verified: a and b agree\n +executed at \w{7}: test/);
  assert.match(output, /AC-2 verified: It is explained\n +attested by architect: architect read the README/);
  assert.match(output, /15 runs, tokens unknown, cost unknown\nSTOP: the goal is met, on main/);
  await box.ok("loop");
});

Deno.test("without a harness, a mode or a goal, run names the choices and creates nothing", async () => {
  using box = new Sandbox();
  box.write({ codex: "#!/bin/sh\nexit 1\n" }, box.bin);
  assert.match(await box.exits(2, "run Goal --yes"), /installed: codex/);
  assert.match(await box.exits(2, "run Goal --harness codex"), /--mode/);
  assert.match(await box.exits(2, "run Goal --harness codex --mode plan"), /nobody can write/);
  assert.match(await box.exits(1, "run Goal --harness codex,claude --mode edit"), /claude is not installed/);
  assert.match(await box.exits(2, "run"), /no goal to continue/);
  await box.exits(1, "run Goal --harness codex --mode edit", { env: { TEAMWORK_AGENT: "developer" } });
  assert.deepEqual([...Deno.readDirSync(box.project)], []);
  assert.match(
    await box.exits(1, "run Goal", person("codex", "edit")),
    /plan run of architect on codex did not complete/,
  );
});

Deno.test("no command of a plan runs before it is confirmed, in later rounds too", async () => {
  using box = Sandbox.repository();
  const spy = (name) => `touch ${box.root}/${name}`;
  const first = { ...makes("b"), tasks: [doing("a", "touch a", { check: spy("first") })] };
  const agent = script(box, first, first, { tasks: [doing("b", "touch b", { check: spy("second") })] });
  const output = await box.exits(1, `run Goal ${agent}`);
  for (const command of [spy("first"), "test -f b"]) assert.ok(output.includes(`$ ${command}\n`), output);
  assert.deepEqual((await box.json("task list --all")).tasks, []);

  const user = person("Use one task", "y", "n");
  assert.equal((await box.json("run", user)).ending, "unconfirmed");
  assert.match(briefs(box, "plan")[1], /The user asks for a change: Use one task/);
  assert.ok(user.seen[2].includes(spy("second")));
  assert.deepEqual([exists(`${box.root}/first`), exists(`${box.root}/second`)], [true, false]);
  await box.ok("run --yes");
  assert.equal(briefs(box, "plan").length, 3);
});

Deno.test("the project's own commands are proposed, and a red check stops run before any model call", async () => {
  using box = Sandbox.repository({
    "deno.json": '{ "tasks": { "test": "cat .env && cat fixed" } }',
    ".gitignore": ".env*\n",
  });
  box.write({ ".env": "from env\n", ".env.production": "" });
  const agent = script(box, makes("fixed"));
  assert.match(await box.exits(1, `run Fix ${agent}`), /--check +deno task test .*\n.*--copy +\.env /);
  assert.match(await box.exits(1, "run --yes"), /fails before any work[^]*from env[^]*--accept-red/);
  assert.deepEqual(briefs(box, "plan"), []);
  await box.ok("run --yes --accept-red");
  assert.equal(box.git("ls-files"), ".gitignore\ndeno.json\nfixed");
});

Deno.test("each goal has a team of its own, which inherits, and with a remote a branch of its own", async () => {
  using box = Sandbox.repository();
  box.git("remote", "add", "origin", `${box.root}/nowhere`);
  await box.ok("init --no-docs --check true");
  await box.ok('remember developer "Tabs are forbidden"');
  box.write({ "README.md": "mine\n" });
  const head = box.git("rev-parse", "HEAD");
  const first = await box.json(`run "Add a" ${script(box, makes("a"), makes("b"))} --yes`);
  assert.deepEqual([first.ending, first.team, first.base], ["stop", "MyProject", "teamwork/add-a"]);
  const second = await box.json('run "Add b" --yes');
  assert.deepEqual([second.ending, second.team, second.base], ["stop", "AddB", "teamwork/add-b"]);
  assert.match(briefs(box, "make")[1], /Tabs are forbidden[^]*must pass: true/);
  assert.equal(box.git("ls-tree", "--name-only", "teamwork/add-b"), "README.md\nb");
  assert.deepEqual([box.git("rev-parse", "HEAD"), box.git("status", "--porcelain")], [head, "M README.md"]);
  assert.match(await box.exits(1, 'run "Add c" --team AddB'), /already has the goal/);
});

Deno.test("a criterion from before the goal does not meet it", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs");
  await box.ok("plan apply -", { stdin: "criteria: [{ id: AC-old, text: It builds, check: true }]" });
  await box.ok(`run Goal ${script(box, { tasks: makes("a").tasks }, makes("a"))} --yes`);
  assert.match(briefs(box, "plan")[1], /needs a new criterion for this goal/);
  assert.equal(box.git("ls-files"), "README.md\na");
});

Deno.test("--plan-only saves a plan that can be edited, applied and run", async () => {
  using box = Sandbox.repository();
  const file = `${box.root}/plan.json`;
  await box.ok(`run Goal ${script(box, makes("a"))} --plan-only ${file}`);
  assert.deepEqual((await box.json("task list --all")).tasks, []);
  assert.match(await box.exits(2, `run --plan-only ${file}`), /exists/);
  await box.ok("plan apply -", { stdin: Deno.readTextFileSync(file).replace("touch a", "touch a edited") });
  await box.ok("run");
  assert.deepEqual([box.git("ls-files"), briefs(box, "plan").length], ["README.md\na\nedited", 1]);
});

Deno.test("a spent budget, two rounds without progress and a hopeless planner each end run with an account", async () => {
  using box = Sandbox.repository();
  const useless = (key) => ({ tasks: [doing(key, `touch ${key}`, { review: false })] });
  const agent = script(box, { ...makes("never"), ...useless("a") }, useless("b"), useless("c"), "I cannot.");
  assert.match(await box.exits(1, `run Goal ${agent} --yes --max-runs 1`), /AC-1 is[^]*limit of 1 runs is reached/);
  const { ending, missing, landed } = await box.json("run --yes --max-runs 0");
  assert.deepEqual([ending, missing[0].message, landed.length], ["no-progress", "AC-1 is failing: never exists", 3]);
  assert.match(await box.exits(1, "run --yes"), /no valid plan in 3 tries: the message has no plan/);
});

Deno.test("a blocked task goes to the planner, who can have it tried again", async () => {
  using box = Sandbox.repository();
  const task = (shell) => [doing("a", shell, { check: "test -f a || { echo no a here; false; }", review: false })];
  await box.ok(`run Goal ${script(box, { ...makes("a"), tasks: task("touch b") }, { tasks: task("touch a") })} --yes`);
  assert.match(briefs(box, "plan")[1], /a is blocked:[^]*\nno a here/);
});

Deno.test("a question holds up only its own task, and is answered at the terminal", async () => {
  using box = Sandbox.repository();
  const asks = doing("asks", `grep -qx 'Use blue' "$brief" && touch blue || echo "QUESTION: Which colour?"`);
  const agent = script(box, { ...makes("blue"), tasks: [asks, doing("other", "touch other")] });
  const { ending, needs } = await box.json(`run Goal ${agent} --yes`);
  assert.deepEqual([ending, needs[0].message, exists(`${box.project}/other`)], ["needs-you", "Which colour?", true]);
  await box.ok("run", person("Use blue"));
});

Deno.test("Ctrl-C ends run and its agents, a second run is refused meanwhile, and run alone continues", async () => {
  using box = Sandbox.repository();
  const slow = doing("slow", `[ $n = 1 ] && { echo $$ > "$HOME/pid"; sleep 60; }; touch a`);
  const stop = new AbortController();
  const running = box.json(`run Goal ${script(box, { ...makes("a"), tasks: [slow] })} --yes`, { signal: stop.signal });
  const pid = await eventually(() => Number(readText(`${box.env.HOME}/pid`)));
  assert.equal(listProcesses(pid).length, 1);
  assert.match(await box.exits(1, "run"), /already running/);
  stop.abort();
  assert.equal((await running).ending, "interrupted");
  assert.deepEqual(listProcesses(pid), []);
  await box.ok("run");
  assert.deepEqual([(await box.task("slow")).attempts, briefs(box, "plan").length], [0, 1]);
});

Deno.test("--detach goes on in the background, and notifies when it is stuck and when it is finished", async () => {
  using box = Sandbox.repository();
  const env = { TEAMWORK_NOTIFY: 'echo "$TEAMWORK_FEED_LEVEL $(head -n 1)" >> "$HOME/told"' };
  const agent = script(box, makes("a"));
  const told = async (count) => {
    const lines = () => readText(`${box.env.HOME}/told`)?.trim().split("\n") ?? [];
    await eventually(() => lines().length === count);
    return lines().at(-1);
  };
  assert.equal((await box.json(`run Goal ${agent} --yes --detach --max-runs 1`, { env })).ending, "detached");
  assert.match(await told(1), /^blocked Ended, because the limit of 1 runs/);
  await box.ok("run --detach --max-runs 0", { env });
  assert.match(await told(2), /^important STOP/);
  assert.equal(box.git("ls-files"), "README.md\na");
});

Deno.test("shutdown ends a run that is planning, and one that has only just left the terminal", async () => {
  using box = Sandbox.repository();
  const agent = `--harness command --mode edit --command 'echo $$ > "$HOME/pid"; exec sleep 60'`;
  const running = box.json(`run Goal ${agent} --yes`);
  const pid = await eventually(() => Number(readText(`${box.env.HOME}/pid`)));
  await box.ok("shutdown");
  assert.deepEqual([(await running).ending, listProcesses(pid)], ["interrupted", []]);

  await box.ok("run --yes --detach");
  await box.ok("shutdown");
  const post = await eventually(async () => (await box.json("feed list")).posts[0]);
  assert.match(post.body, /^Stopped/);
});

Deno.test("the plan is the last fenced block, whatever fences it holds", () => {
  const plan = "tasks:\n  - body: |\n      ```ts\n      code\n      ```\n";
  assert.equal(lastFencedBlock(`\`\`\`sh\nls\n\`\`\`\nThen:\n\`\`\`yaml\n${plan}\`\`\`\nBye`), plan);
  assert.equal(lastFencedBlock("~~~\r\na: 1\r\n~~~\r\n"), "a: 1\r\n");
  assert.equal(lastFencedBlock("```yaml\nunfinished"), undefined);
});

Deno.test("status points to run for a goal that awaits its plan, and to loop once its work is done", async () => {
  using box = Sandbox.repository();
  await box.exits(1, `run "Add a" ${script(box, makes("a"))}`);
  assert.equal((await box.json("status")).next, "teamwork run");
  await box.ok("run --yes");
  assert.equal((await box.json("status")).next, "teamwork loop");
});
