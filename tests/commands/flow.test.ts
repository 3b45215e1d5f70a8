import assert from "node:assert/strict";
import { Sandbox, words } from "../support/sandbox.ts";

/** Runs flow commands, one a line. A line that starts with # must be among the lines that the last one printed. */
async function transcript(box, script) {
  let output = "";
  for (const line of script.trim().split("\n").map((line) => line.trim())) {
    if (!line.startsWith("# ")) output = await box.ok(["flow", ...words(line)]);
    else assert.ok(output.split("\n").some((printed) => printed.trim() === line.slice(2)), `${line}\n${output}`);
  }
  return output;
}

const LINEAR = `
  init my-api -g "Build REST API with tests and docs" -p "code-agent,test-agent,docs-agent,monitor-bot"
  assign my-api code-agent "Implement Flask REST API: GET/POST/DELETE /items"
  assign my-api test-agent "Write pytest tests, target 90%+ coverage"
  assign my-api docs-agent "Write README with API docs and examples"
  assign my-api monitor-bot "Security audit and deployment readiness check"`;

const DAG = `
  init my-feature -m dag -g "Build search feature with parallel workstreams"
  add my-feature design -a docs-agent --desc "Write API spec"
  add my-feature scaffold -a code-agent --desc "Create project skeleton"
  add my-feature implement -a code-agent -d "design,scaffold" --desc "Implement API"
  add my-feature write-tests -a test-agent -d "design" --desc "Write test cases from spec"
  add my-feature run-tests -a test-agent -d "implement,write-tests" --desc "Run all tests"
  add my-feature write-docs -a docs-agent -d "implement" --desc "Write final docs"
  add my-feature review -a monitor-bot -d "run-tests,write-docs" --desc "Final review"`;

const DEBATE = `
  init security-review --mode debate -g "Review auth module for security vulnerabilities"
  add-debater security-review code-agent --role "security expert focused on injection attacks"
  add-debater security-review test-agent --role "QA engineer focused on edge cases"
  add-debater security-review monitor-bot -r "ops engineer focused on deployment risks"`;

const ready = async (box) => (await box.json("flow ready my-feature")).map(({ taskId }) => taskId);

Deno.test("a linear pipeline advances by itself, with no git on the machine", async () => {
  using box = new Sandbox();
  Deno.removeSync(`${box.bin}/git`);
  const status = await transcript(
    box,
    `${LINEAR}
    next my-api
    # ▶️  Next stage: code-agent
    update my-api code-agent in-progress
    result my-api code-agent "Created app.py with 3 endpoints"
    update my-api code-agent done
    # ▶️  Next: test-agent
    update my-api test-agent in-progress
    status my-api`,
  );
  assert.equal(
    status,
    `📋 Project: my-api
🎯 Goal: Build REST API with tests and docs
📊 Status: active  |  Mode: linear
▶️  Current: test-agent

  ✅ code-agent: done
     Task: Implement Flask REST API: GET/POST/DELETE /items
     Output: Created app.py with 3 endpoints
  🔄 test-agent: in-progress
     Task: Write pytest tests, target 90%+ coverage
  ⬜ docs-agent: pending
     Task: Write README with API docs and examples
  ⬜ monitor-bot: pending
     Task: Security audit and deployment readiness check

  Progress: [█░░░] 1/4
`,
  );
  const next = await box.json("flow next my-api");
  assert.deepEqual([next.stage, next.agent, next.depOutputs], ["test-agent", "test-agent", {
    "code-agent": "Created app.py with 3 endpoints",
  }]);
  assert.deepEqual((await box.task("code-agent")).evidence, [
    { kind: "attested", by: "user", text: "Created app.py with 3 endpoints" },
  ]);
  assert.match(await box.exits(1, 'flow assign my-api 1 "Build API"'), /stage '1' not found/);
  await transcript(
    box,
    `update my-api test-agent failed
    status my-api
    # 📊 Status: blocked  |  Mode: linear
    update my-api test-agent skipped
    # ▶️  Next: docs-agent
    update my-api docs-agent done
    update my-api monitor-bot done
    # 🎉 All stages are completed.
    list
    # my-api  linear  completed  4/4  Build REST API with tests and docs`,
  );
  assert.equal((await box.json("flow next my-api")).stage, null);
  await box.ok("ledger verify");
});

Deno.test("a DAG releases tasks as their dependencies end, and a failure blocks only its own", async () => {
  using box = new Sandbox();
  assert.equal(
    await transcript(box, `${DAG}\ngraph my-feature`),
    `📋 my-feature — DAG Graph

├─ ⬜ design [docs-agent]
│  ├─ ⬜ implement [code-agent]
│  │  ├─ ⬜ run-tests [test-agent]
│  │  │  └─ ⬜ review [monitor-bot]
│  │  └─ ⬜ write-docs [docs-agent]
│  │     └─ ⬜ review (↑ see above)
│  └─ ⬜ write-tests [test-agent]
│     └─ ⬜ run-tests (↑ see above)
└─ ⬜ scaffold [code-agent]
   └─ ⬜ implement (↑ see above)

  Progress: [░░░░░░░] 0/7
`,
  );
  await transcript(
    box,
    `ready my-feature
    # 🟢 Ready to dispatch (2 tasks):
    # 📌 design → agent: docs-agent
    # 📌 scaffold → agent: code-agent
    result my-feature design "The spec"
    update my-feature design done
    # 🟢 Unblocked: write-tests
    update my-feature scaffold done
    # 🟢 Unblocked: implement`,
  );
  const [implement] = await box.json("flow ready my-feature");
  assert.deepEqual([implement.agent, implement.task, implement.depOutputs], ["code-agent", "Implement API", {
    design: "The spec",
  }]);
  await transcript(box, "update my-feature write-tests failed\nupdate my-feature implement skipped");
  assert.deepEqual(await ready(box), ["write-docs"]);
  await transcript(box, "reset my-feature write-tests");
  assert.deepEqual(await ready(box), ["write-tests", "write-docs"]);
  await transcript(box, "reset my-feature --all");
  assert.deepEqual(await ready(box), ["design", "scaffold"]);
  const { design } = (await box.json("flow status my-feature")).stages;
  assert.deepEqual([design.output, design.task], ["", "Write API spec"]);

  assert.match(await box.exits(1, "flow add my-feature x -a code-agent -d nope"), /dependency 'nope' not found/);
  assert.match(await box.exits(1, "flow add my-feature x -d x"), /cycle/);
  assert.match(await box.exits(1, "flow add my-feature design"), /already exists/);
  assert.match(await box.exits(1, "flow next my-feature"), /for linear flows/);
  assert.match(await box.exits(1, "flow status other"), /project 'other' not found/);
  await box.exits(2, "flow update my-feature design finished");
  await box.exits(2, "flow reset my-feature");
});

Deno.test("a debate collects positions, then cross-reviews, then sums them up", async () => {
  using box = new Sandbox();
  await transcript(box, DEBATE);
  assert.match(await box.exits(1, "flow round security-review collect code-agent early"), /no round is open/);
  await transcript(
    box,
    `round security-review start
    # 🗣️  Debate Round 1 (initial) started
    # You are test-agent, one of several debaters. Your perspective: QA engineer focused on edge cases
    round security-review collect code-agent "Found SQL injection in login()"
    round security-review collect test-agent "Missing input validation on email field"`,
  );
  assert.match(await box.exits(1, "flow round security-review cross-review"), /waiting for monitor-bot/);
  assert.match(await box.exits(1, "flow add-debater security-review late"), /already started/);
  assert.match(await box.exits(1, "flow round security-review collect nobody text"), /debater 'nobody' not found/);
  await transcript(
    box,
    `round security-review collect monitor-bot "No rate limiting on auth endpoints"
    # ✅ Round 1 (initial) is complete.
    # ➡️  Next: round security-review cross-review`,
  );
  assert.match(await box.exits(1, "flow round security-review collect code-agent review"), /no round is open/);
  const { prompts } = await box.json("flow round security-review cross-review");
  assert.match(prompts[0].prompt, /Your position:\nFound SQL[^]*of test-agent:\nMissing[^]*of monitor-bot:\nNo rate/);
  await transcript(
    box,
    `round security-review collect code-agent "Agree on validation. Rate limiting is critical."
    round security-review collect test-agent "SQL injection is most severe. Adding rate limit tests."
    round security-review collect monitor-bot "Both findings valid. Recommending WAF as additional layer."
    round security-review synthesize
    # - code-agent: Found SQL injection in login()
    # - monitor-bot: Both findings valid. Recommending WAF as additional layer.
    status security-review
    # 📊 Status: completed  |  Mode: debate`,
  );
});

Deno.test("history keeps whole log lines among the status changes", async () => {
  using box = new Sandbox();
  const long = `first\n${"x".repeat(900)}`;
  await transcript(box, `${LINEAR}\nupdate my-api code-agent in-progress`);
  await box.ok(["flow", "log", "my-api", "code-agent", long]);
  await transcript(box, "log my-api code-agent second\nreset my-api code-agent");
  const { logs } = await box.json("flow history my-api code-agent --limit 4");
  const events = ["status: pending → in-progress", long, "second", "status: in-progress → pending"];
  assert.deepEqual(logs.map(({ event }) => event), events);
});

Deno.test("init keeps an existing flow unless forced, never takes over a team, and records the workspace", async () => {
  using box = Sandbox.repository({ "sub/file": "" });
  await box.ok("flow init x -p Code_Agent,b --workspace shared", { cwd: `${box.project}/sub` });
  const next = await box.json("flow next x");
  assert.deepEqual([next.agent, next.workspace], ["Code_Agent", `${box.project}/sub/shared`]);
  assert.match(await box.exits(1, "flow init x -m dag"), /already exists/);
  await box.ok("flow init x -m dag --force");
  assert.deepEqual((await box.json("flow status x")).stages, {});
  await box.ok("init --team real --no-docs");
  assert.match(await box.exits(1, "flow init real --force"), /not a flow/);
  for (const options of ["-p a,a", "-m dag -p a", "-p user", "-m debate"]) await box.exits(2, `flow init y ${options}`);
  assert.deepEqual((await box.json("flow list")).flows.map(({ project }) => project), ["x"]);
  assert.equal(box.git("status", "--porcelain"), "");
});

Deno.test("flow commands close no task that has a gate, and a launched agent moves only its own stage", async () => {
  using box = new Sandbox();
  await transcript(box, DAG);
  await box.ok("task add code-agent Checked --key checked --check false --no-review");
  await box.ok("task add code-agent Reviewed --key reviewed");
  for (
    const line of ["update my-feature checked done", "update my-feature reviewed skipped", "reset my-feature --all"]
  ) {
    assert.match(await box.exits(2, `flow ${line}`), /cannot close or reset/);
  }
  await box.exits(2, "flow init my-feature --force");
  const env = { TEAMWORK_AGENT: "docs-agent" };
  await box.ok("flow update my-feature design in-progress");
  for (
    const line of [
      "update my-feature scaffold done",
      "result my-feature scaffold x",
      "update my-feature design skipped",
    ]
  ) {
    assert.match(await box.exits(1, `flow ${line}`, { env }), /a launched agent cannot/);
  }
  await box.ok("flow update my-feature design done", { env });
});

/** Runs a flow with an agent that saves its brief under its stage's name and answers with that name. */
async function execute(box, flow, prelude = "") {
  const command = `cat > "$HOME/$TEAMWORK_TASK_KEY"; ${prelude} echo "said by $TEAMWORK_AGENT in $TEAMWORK_TASK_KEY"`;
  await box.ok(["harness", "set", "all", "command", "--mode", "edit", "--command", command, "--team", flow]);
  await box.ok(`start --watch --team ${flow}`);
  assert.equal((await box.json(`flow status ${flow}`)).status, "completed");
  return (key) => Deno.readTextFileSync(`${box.env.HOME}/${key}`);
}

Deno.test("start runs a pipeline in order, and passes outputs over a skipped stage", async () => {
  using box = new Sandbox();
  await transcript(box, `${LINEAR}\nupdate my-api docs-agent skipped`);
  const brief = await execute(box, "my-api", 'echo "$TEAMWORK_AGENT" >> order;');
  assert.equal(box.read("order"), "code-agent\ntest-agent\nmonitor-bot\n");
  assert.match(brief("test-agent"), /Write pytest tests[^]*said by code-agent/);
  assert.match(brief("monitor-bot"), /said by test-agent/);
});

Deno.test("start runs a DAG with each task's own agent", async () => {
  using box = new Sandbox();
  await transcript(box, DAG);
  const brief = await execute(box, "my-feature");
  assert.match(brief("implement"), /said by docs-agent in design[^]*said by code-agent in scaffold/);
  assert.equal((await box.json("flow status my-feature")).stages.review.output, "said by monitor-bot in review");
});

Deno.test("start runs a debate: positions side by side and unseen, then cross-reviews, then the synthesis", async () => {
  using box = new Sandbox();
  await transcript(box, DEBATE);
  const awaitAllPositions = 'until [ "$(ls "$HOME" | grep -c ^position)" = 3 ]; do sleep 0.05; done;';
  const brief = await execute(box, "security-review", awaitAllPositions);
  for (const name of ["code-agent", "test-agent", "monitor-bot"]) {
    assert.doesNotMatch(brief(`position-${name}`), /said by/);
    assert.equal(brief(`cross-review-${name}`).match(/said by \S+ in position/g).length, 3);
  }
  assert.equal(brief("synthesis").match(/said by/g).length, 6);
  assert.match(
    await box.ok("flow round security-review synthesize"),
    /Synthesis:\n {2}said by code-agent in synthesis/,
  );
});
