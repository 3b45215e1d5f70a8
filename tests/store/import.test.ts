import assert from "node:assert/strict";
import { policyOf } from "../../lib/engine/policy.ts";
import { kind } from "../../lib/engine/state.ts";
import { TASKS } from "../../lib/engine/task.ts";
import { Sandbox } from "../support/sandbox.ts";
import { DECISIONS, FOLDER, LEDGER, TEAM_FILES, writePythonWorkspace } from "./python-workspace.ts";
import { recordsOf, titles } from "./support.ts";

const TASK_COUNT = 10;

/** Each record of a kind, as a line of the named fields. */
function rows(state, name, fields) {
  return state.list(kind(name)).map((record) => fields.split(" ").map((field) => record[field] ?? "-").join(" | "));
}

function assertWhole(state) {
  assert.deepEqual(rows(state, "agent", "name role"), [
    "ceo | ceo",
    "chaosmonkey-1 | chaos-monkey",
    "developer-1 | developer",
    "developer-2 | developer",
    "product-manager | product-manager",
    "qa | tester",
    "reviewer-1 | reviewer",
  ]);
  assert.deepEqual(rows(state, "task", "ref status claimedBy authors title"), [
    "developer:T-0001 | done | developer-1 | developer-1 | Parse 設定 files 🚀",
    "developer:T-0002 | doing | developer-2 | developer-1,developer-2 | Fix the crash",
    "developer:T-0003 | todo | - | - | Document it",
    "developer:T-0004 | blocked | - | - | Waits for a ghost",
    "developer:T-0005 | blocked | - | - | chicken",
    "developer:T-0006 | todo | - | - | egg",
    "developer:T-0007 | done | - | developer-1 | Approved but not merged",
    "developer:T-0008 | blocked | - | - | A repeated id",
    "tester:T-0001 | doing | qa | qa | Cover the parser",
    "tester:T-0002 | todo | - | - | From the old layout",
  ]);
  const done = state.get(TASKS, "developer:T-0001");
  assert.equal(done.body, "Read the file.\n\n- status: this is body text\n ## T-0050 · and so is this");
  assert.deepEqual([done.tags, done.mergeCommit, done.created], [
    ["core", "parser"],
    "abc1234",
    "2026-10-17T00:00:00.000Z",
  ]);
  assert.deepEqual(done.verdict.evidence, [{
    kind: "attested",
    by: "reviewer-1",
    text: "ran it | baseline: red",
    artifacts: [{ path: "out/a:b.log", sha256: "0123456789abcdef", bytes: 42 }],
  }]);
  assert.deepEqual(state.list(TASKS, { role: "developer", ready: true }).map(({ deps }) => deps), [
    [{ task: "developer:T-0001", until: "done" }, { task: "tester:T-0001", until: "started" }],
  ]);
  assert.deepEqual(rows(state, "repro", "task preRev postRev"), ["developer:T-0002 | aaa1111 | bbb2222"]);
  assert.deepEqual(rows(state, "override", "target status reason"), [
    "developer:T-0001 | unaccepted | no time for a baseline",
  ]);
  assert.deepEqual(rows(state, "memory", "ref status key pinned text"), [
    "developer:M-0001 | long | style | true | Use tabs.",
    "developer:M-0003 | short | - | - | 日本語のメモ\n\nSecond line",
    "developer:M-0002 | archived | old | - | Once true.",
    "global:M-0001 | long | goal | - | Ship a parser.",
    "global:M-0002 | archived | was | - | Ship a lexer.",
  ]);
  assert.deepEqual(rows(state, "criterion", "id status role by executed"), [
    "AC-1 | verified | developer | reviewer-1 | -",
    "AC-SPEED.2 | open | tester | - | -",
  ]);
  assert.deepEqual(rows(state, "test", "key status task command executed"), [
    "unit/parser | passing | T-0002 | true | -",
    "integration/parser | pending | - | - | -",
  ]);
  assert.deepEqual(rows(state, "requirement", "area layers"), [
    "parser | unit,integration",
    "release | goal,requirements,unit,integration,acceptance",
    "rest | unit,integration,acceptance",
  ]);
  assert.deepEqual(rows(state, "pr", "id status task summary"), [
    "P-0001 | merged | developer:T-0001 | A parser",
    "P-0002 | approved | developer:T-0007 | -",
  ]);
  assert.deepEqual(rows(state, "dispute", "status agent task round position signed ruling"), [
    "escalated | qa | developer:T-0003 | 2 | Spaces | ceo,reviewer | Tabs",
  ]);
  assert.deepEqual(rows(state, "red-line", "id status closedBy role authorized action"), [
    "RL-2026-10-17 | closed | ceo | developer | - | force-push",
    "RL-2026-10-17-2 | open | - | tester | the user said yes | drop the table\nand <all> its rows",
  ]);
  assert.deepEqual(rows(state, "decision", "id status title decision"), [
    "D-20261017-CEO | accepted | Keep it < 1 MB | Small",
    "D-20261017-CEO-2 | on hold | A repeated id | Later",
    "D-we-use-sqlite | accepted | We use SQLite | Written by hand.",
  ]);
  assert.deepEqual(rows(state, "archive", "task status title authors reviewerEvidence branch mergeCommit"), [
    "developer:T-0001 | filed | Parse (all) files | developer-1 | attested by reviewer-1: ran it\ntwice | developer/t-0001 | abc1234",
    "tester:T-0009 | filed | Since removed | tester |  | - | -",
  ]);
  assert.deepEqual(rows(state, "skill", "key status sharedWith notes"), ["release | shared | qa,ceo | first,second"]);
}

const SPELLINGS = {
  "as written": (text) => text,
  "with CRLF and a byte order mark": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
};

for (const [name, change] of Object.entries(SPELLINGS)) {
  Deno.test(`a Python workspace ${name} is imported whole and once, and keeps its originals`, async () => {
    using box = Sandbox.repository();
    box.git("checkout", "-q", "-b", "developer/t-0002");
    const files = writePythonWorkspace(box, { change });
    const team = await box.team();
    await team.read(assertWhole);
    assert.equal((await team.read(policyOf)).base, "main");

    assert.equal((await box.json("task add developer new")).task.id, "T-0009");
    Deno.removeSync(team.paths.runtime, { recursive: true });
    assert.equal((await titles(box)).length, TASK_COUNT + 1);
    await box.ok("ledger verify");
    assert.ok(box.read(`${FOLDER}/Ledger.jsonl`).startsWith(files["Ledger.jsonl"]));
    assert.equal((await box.json("ledger show --action import.team")).records.length, 1);

    for (const [path, text] of Object.entries(files)) {
      const isRecords = !/WorkLog|TeamMap|Settings|Knowledge/.test(path);
      assert.equal(box.read(`${FOLDER}/${isRecords ? "Imported/" : ""}${path}`), text, path);
    }
    assert.equal(box.read("docs/Team/Decisions.md"), change(DECISIONS));
    assert.throws(() => Deno.statSync(`${team.paths.folder}/SetAside`), Deno.errors.NotFound);
  });
}

Deno.test("every field and note of the originals is written back, and an export can be imported again", async () => {
  using box = new Sandbox();
  writePythonWorkspace(box);
  await box.ok("export out");
  for (const [path, text] of Object.entries(TEAM_FILES)) {
    if (/^Agents|TeamMap|Settings|Knowledge/.test(path)) continue;
    const exported = box.read(`out/${path}`);
    for (const line of text.split("\n").filter((line) => /^- [^:]*(: [^<]+)?$/.test(line))) {
      const isChangedStatus = line.startsWith("- status:") && exported.includes(line.replace("- ", "- imported_"));
      assert.ok(
        isChangedStatus || exported.includes(line.replace(/^- r\d \S+/, (who) => who.toLowerCase())),
        `${path} lacks: ${line}`,
      );
    }
  }
  assert.match(box.read("out/Roles/Developer/ShortTermMemory.md"), /- mood: ok\n- imported_id: M-0001\n/);

  await box.ok("task reclaim developer-1 T-0002 --reason gone");
  const view = box.read(`${FOLDER}/Roles/Developer/TaskQueue.md`).split("\n## ")[1];
  assert.match(view, /^T-0002.*- review_profile: deep/s);
  assert.doesNotMatch(view, /claimed_by: Developer-2/);

  using second = new Sandbox();
  await box.ok(["export", `${second.project}/${FOLDER}`]);
  const summary = async (box) =>
    (await box.json("task list")).tasks.map(({ ref, title, status }) => [ref, title, status]);
  assert.deepEqual(await summary(second), await summary(box));
});

for (const first of ["init", "ledger verify", "ledger repair --reason x --by ceo", "task next qa"]) {
  Deno.test(`the import happens when the first command is ${first}`, async () => {
    using box = Sandbox.repository();
    writePythonWorkspace(box);
    await box.ok(first);
    assert.equal(
      recordsOf({ paths: { ledger: `${box.project}/${FOLDER}/Ledger.jsonl` } })[LEDGER.length].action,
      "import.team",
    );
    assert.equal((await titles(box)).length, TASK_COUNT);
    assert.doesNotMatch(box.git("status", "--porcelain"), /\.pi/);
  });
}

for (const first of ["init", "task list"]) {
  Deno.test(`a workspace with no ledger is imported by ${first}`, async () => {
    using box = Sandbox.repository();
    writePythonWorkspace(box, { ledger: null });
    await box.ok(first);
    assert.equal((await titles(box)).length, TASK_COUNT);
  });
}

const BROKEN = {
  "an altered record": [LEDGER.with(1, LEDGER[1].replace("é", "e")), /record 2 was altered/],
  "two writers' fork": [LEDGER.toSpliced(4, 0, LEDGER[3]), /record 5 does not follow/],
  "an unreadable line": [LEDGER.toSpliced(2, 0, "garbage\n"), /after record 2 is not a JSON object/],
  "a truncation": [LEDGER.slice(0, -1), /ends at record 4, but 5 were committed/],
};

for (const [name, [ledger, problem]] of Object.entries(BROKEN)) {
  Deno.test(`a chain that arrives with ${name} is reported until a repair records it`, async () => {
    using box = new Sandbox();
    writePythonWorkspace(box, { ledger });
    assert.match(await box.exits(1, "ledger verify"), /arrived broken/);
    const team = await box.team();
    await team.read(assertWhole);
    await box.ok("task add developer meanwhile");
    assert.match(await box.exits(1, "ledger verify"), problem);
    await assert.rejects(team.replay(() => {}), { code: "ledger-damaged" });
    await box.ok("ledger repair --by ceo --reason 'it came so'");
    assert.match(await box.ok("ledger verify"), problem);
    assert.equal(await team.replay((state) => state.count(TASKS)), TASK_COUNT + 1);
  });
}

Deno.test("imported work that never merged lands only after a new check and a new review", async () => {
  using box = Sandbox.repository();
  box.git("checkout", "-q", "-b", "developer/t-0007");
  box.commit({ "feature.txt": "done\n" });
  box.git("checkout", "-q", "main");
  writePythonWorkspace(box);
  await box.ok("policy set --check 'test -f feature.txt'");
  const review = "review reviewer-1 developer:T-0007 --result pass --evidence read";
  assert.equal((await box.task("developer:T-0007")).status, "selfcheck");
  assert.notEqual((await box.run(review)).code, 0);
  await box.ok("selfcheck developer-1 T-0007 --note again");
  await box.ok(review);
  assert.equal(box.git("show", "main:feature.txt"), "done");
});

Deno.test("a torn tail of the Python tool is no damage", async () => {
  using box = new Sandbox();
  writePythonWorkspace(box, { ledger: [...LEDGER, "\n", '{"action": "task.a\n'] });
  await box.ok("ledger verify");
  assert.match(box.read(`${FOLDER}/Imported/Ledger.jsonl`), /"task\.a\n$/);
});

Deno.test("an import that died half-way through its append is done again", async () => {
  using donor = new Sandbox();
  writePythonWorkspace(donor);
  await donor.ok("ledger verify");
  const lines = donor.read(`${FOLDER}/Ledger.jsonl`).split(/(?<=\n)/);
  using box = new Sandbox();
  writePythonWorkspace(box, { ledger: [...lines.slice(0, -2), lines.at(-2).slice(0, 50)] });
  await (await box.team()).read(assertWhole);
  assert.equal((await box.json("ledger verify")).records, lines.length);
});

Deno.test("nothing is imported while the Python tool holds a lock", async () => {
  using box = new Sandbox();
  writePythonWorkspace(box);
  box.write({ [`${FOLDER}/Runtime/Locks/role-developer.lock`]: "1.1" });
  assert.match(await box.exits(4, "task list"), /Python tool is writing/);
  assert.equal(box.read(`${FOLDER}/Ledger.jsonl`), LEDGER.join(""));
  box.clockOffsetMs = 301_000;
  await box.ok("task list");
});

Deno.test("a red line with a control character in its id gets one that can be typed", async () => {
  using box = new Sandbox();
  writePythonWorkspace(box);
  box.write({ [`${FOLDER}/Global/RedLines.md`]: "## RL-2026-10-17\0\0 · qa\n- attempted action: force-push\n" });
  await box.ok("redline close RL-2026-10-17 --by user --reason settled");
  assert.deepEqual(await (await box.team()).read((state) => rows(state, "red-line", "status action")), [
    "closed | force-push",
  ]);
});
