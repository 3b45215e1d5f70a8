import assert from "node:assert/strict";
import { CRITERIA } from "../../lib/engine/criteria.ts";
import { REQUIREMENTS, TEST_RECORDS } from "../../lib/engine/test-records.ts";
import { applyPlanText } from "../../lib/workflow/apply-plan.ts";
import { Sandbox } from "../support/sandbox.ts";

const PLAN = `goal: Shorten URLs
criteria: [{ id: AC-1, text: expand undoes shorten, owner: developer, check: deno test }]
tests: [{ layer: unit, area: core, command: deno test tests/unit }]
tasks:
  - { key: cli, role: developer, title: CLI, body: Use it, priority: P1, after: [store], review: true }
  - { key: store, role: developer, title: Storage, owns: ["src/store/**"], check: deno test tests/store, bug: true }
`;

async function teamBox(plan?) {
  const box = Sandbox.repository();
  await box.ok("init --no-docs");
  if (plan) await box.ok("plan apply -", { stdin: plan });
  return box;
}

const ledger = async (box) => Deno.readTextFileSync((await box.team()).paths.ledger);

async function refused(box, stdin, options = {}, argv = "plan apply -") {
  const before = await ledger(box);
  const output = await box.exits(1, argv, { stdin, ...options });
  assert.equal(await ledger(box), before);
  return output;
}

Deno.test("a plan's tasks come in any order, and its layers are the required ones", async () => {
  using box = await teamBox(PLAN);
  const [store, cli] = [await box.task("store"), await box.task("cli")];
  assert.deepEqual(cli.deps, [{ task: store.ref, until: "done" }]);
  assert.deepEqual([cli.priority, cli.body, cli.review, cli.land, cli.checkout], [
    "P1",
    "Use it",
    true,
    true,
    "worktree",
  ]);
  assert.deepEqual([store.owns, store.check, store.bug], [["src/store/**"], "deno test tests/store", true]);
  assert.deepEqual((await box.json("task next developer")).tasks.map(({ key }) => key), ["store"]);
  await (await box.team()).read((state) => {
    assert.equal(state.get(CRITERIA, "AC-1").check, "deno test");
    assert.equal(state.list(TEST_RECORDS)[0].command, "deno test tests/unit");
    assert.deepEqual(state.list(REQUIREMENTS), [{ area: "core", layers: ["unit"] }]);
  });
});

Deno.test("applying a plan again records nothing, and a changed key is updated in place", async () => {
  using box = await teamBox(PLAN);
  const before = await ledger(box);
  await box.ok("plan apply -", { stdin: PLAN });
  const changed = PLAN.replace("title: CLI", "title: Commands").replace("after: [store], ", "");
  assert.equal((await box.json("plan apply - --dry-run", { stdin: changed })).counts.updated, 1);
  assert.equal(await ledger(box), before);
  const { ref } = await box.task("cli");
  assert.deepEqual((await box.json("plan apply -", { stdin: changed })).updated, [ref]);
  const cli = await box.task("cli");
  assert.deepEqual([cli.ref, cli.title, cli.deps], [ref, "Commands", []]);
});

Deno.test("every problem is given at once with its line, and nothing is applied", async () => {
  using box = await teamBox();
  box.write({
    "plan.yaml": `criteria: [{ id: AC-1, text: fine }]
tests: [{ layer: unti }]
tasks:
  - key: a
    role: wizard
    titel: A
    after: b, missing
  - key: b
    role: developer
    title: B
    review: maybe
    after:
      - a
  - { key: b, role: developer, title: Again }
  - just text
`,
  });
  const output = await refused(box, "", {}, "plan apply plan.yaml");
  const expected = [
    /plan.yaml:2: there is no layer "unti"/,
    /plan.yaml:4: a task needs the field title/,
    /plan.yaml:5: this team has no role "wizard"/,
    /plan.yaml:6: unknown field "titel"/,
    /plan.yaml:7: dependency "missing" was not found/,
    /plan.yaml:7: the dependencies form a cycle: a -> b -> a/,
    /plan.yaml:11: review must be one of true, false, not "maybe"/,
    /plan.yaml:14: the key "b" is used twice/,
    /plan.yaml:15: each entry of tasks must be a mapping/,
  ];
  for (const line of expected) assert.match(output, line);
  assert.match(await refused(box, "tasks:\n  - key: a\n    key: b\n"), /stdin:3: .*duplicated/);
  assert.match(await refused(box, "- a\n- b"), /a plan must be a mapping/);
  assert.match(await refused(box, "{}"), /no tasks, criteria or tests/);
  assert.match(await refused(box, "", {}, "plan apply nowhere.yaml"), /there is no file nowhere.yaml/);
});

Deno.test("a cycle through a task outside the plan is refused", async () => {
  using box = await teamBox(PLAN);
  const stdin = "tasks: [{ key: store, role: developer, title: Storage, after: [cli] }]";
  assert.match(await refused(box, stdin), /cycle/);
});

Deno.test("plans as people save them mean the same", async () => {
  using box = await teamBox();
  const text = "\ufeffTasks:\n- Key: 1.10\n  ROLE: Developer\n  title: 保存 данных\n  priority: p0\n  review: No\n" +
    "  check: true\n  body: |\n    one\n    two\n  owns: src/*.{ts,js}, docs/**\n\n" +
    "- { key: 2, role: QA, title: 2, after: 1.10, tags: , checkout: None }\n";
  await box.ok("plan apply -", { stdin: text.replaceAll("\n", "\r\n") });
  const [first, second] = [await box.task("1.10"), await box.task("2")];
  assert.deepEqual(
    [first.title, first.priority, first.review, first.check, first.body, first.owns],
    ["保存 данных", "P0", false, "true", "one\ntwo", ["src/*.{ts,js}", "docs/**"]],
  );
  assert.deepEqual([second.role, second.deps[0].task, second.land], ["tester", first.ref, false]);
  const json = JSON.stringify(
    { tasks: [{ key: 2, role: "qa", title: "2", after: ["1.10"], checkout: "none" }] },
    null,
    "\t",
  );
  assert.equal((await box.json("plan apply -", { stdin: json })).counts.unchanged, 1);
  assert.match(await refused(box, new Uint8Array([0xff, 0xfe, 0x74, 0])), /not UTF-8/);
});

Deno.test("alias bombs, deep nesting and endless input are refused", async () => {
  using box = await teamBox();
  const levels = [..."bcdefghijk"].map((name, i) => `${name}: &${name} [${`*${"abcdefghijk"[i]},`.repeat(9)}]`);
  assert.match(await refused(box, [`a: &a ["${"x".repeat(500)}"]`, ...levels].join("\n")), /aliases expand/);
  assert.match(await refused(box, "[".repeat(100_000)), /nesting|depth/i);
  assert.match(await refused(box, `tasks: [${"a,".repeat(10_000_000)}]`), /over the limit of 10000000/);
  const megabyte = new Uint8Array(2 ** 20);
  const io = { stdin: () => new ReadableStream({ pull: (stream) => stream.enqueue(megabyte) }) };
  assert.match(await refused(box, "", { io }), /over the limit of 128 MiB/);
});

const WEAKENINGS = [
  ["check: deno test tests/store", "check: true"],
  ["check: deno test tests/store, ", ""],
  ['"src/store/**"', '"src/store/**", "tests/**"'],
  ['owns: ["src/store/**"], ', ""],
  ["bug: true", "bug: true, review: false"],
  ["bug: true", "bug: false"],
  ["bug: true", "bug: true, checkout: none"],
  ["bug: true", "bug: true, land: false"],
  ["check: deno test }", "check: true }"],
  [", check: deno test }", " }"],
  ["expand undoes shorten", "anything"],
  ["command: deno test tests/unit", "command: true"],
];

Deno.test("no launched agent, author or later plan weakens a gate, and the user may", async () => {
  using box = await teamBox(PLAN);
  await box.ok("task next developer");
  const team = await box.team();
  for (const [from, to] of WEAKENINGS) {
    const text = PLAN.replace(from, to);
    assert.match(await refused(box, text, { env: { TEAMWORK_AGENT: "ceo" } }), /a launched agent cannot/);
    assert.match(await refused(box, text, {}, "plan apply - --by developer"), /developer.* cannot/);
    await assert.rejects(applyPlanText(team, {}, { name: "plan", text }, { replan: true }), /a later plan cannot/);
  }
  const stricter = PLAN.replace("review: true", "check: deno lint");
  await box.ok("plan apply -", { stdin: stricter, env: { TEAMWORK_AGENT: "ceo" } });
  assert.equal((await box.task("cli")).check, "deno lint");
  await box.ok("plan apply -", { stdin: PLAN.replace(...WEAKENINGS[0]) });
  assert.equal((await box.task("store")).check, "true");
});

Deno.test("a launched agent's plan adds required layers and drops none", async () => {
  using box = await teamBox(PLAN);
  const stdin = "tests: [{ layer: integration, area: core, command: deno test }]";
  await box.ok("plan apply -", { stdin, env: { TEAMWORK_AGENT: "architect" } });
  const { layers } = await (await box.team()).read((state) => state.get(REQUIREMENTS, "core"));
  assert.deepEqual(layers, ["unit", "integration"]);
});

Deno.test("new terms send reviewed work back, and a finished task keeps its gates", async () => {
  const plan = (fields) => `tasks: [{ key: a, role: developer, title: A, checkout: none, ${fields} }]`;
  using box = await teamBox(plan("review: false"));
  await box.ok("task set developer a --status review");
  await box.ok("plan apply -", { stdin: plan("review: false, body: More") });
  const task = await box.task("a");
  assert.deepEqual([task.status, task.attempts], ["doing", 0]);
  await box.ok("task set developer a --status done --evidence seen");
  assert.match(await refused(box, plan("review: false, body: More, check: false")), /"a" is done/);
});

Deno.test("a long chain applies and draws, last task first", async () => {
  using box = await teamBox();
  const size = 15_000;
  const tasks = Array.from(
    { length: size },
    (_, i) => ({ key: `t${i}`, role: "dev", title: "T", after: i ? `t${i - 1}` : null }),
  );
  assert.equal(
    (await box.json("plan apply -", { stdin: JSON.stringify({ tasks: tasks.reverse() }) })).counts.added,
    size,
  );
  const graph = await box.json("graph");
  assert.deepEqual([graph.tasks.length, graph.omitted, graph.criticalPathLength], [100, size - 100, size]);
  const lines = (await box.ok("graph --limit 0")).split("\n");
  assert.equal(lines.filter((line) => line.includes("[todo]")).length, size);
  assert.ok(lines.every((line) => line.length < 100));
});
