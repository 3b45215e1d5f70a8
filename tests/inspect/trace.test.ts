import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { landTask, newTeam } from "./support.ts";

const ids = ({ records }) => records.map(({ kind, id }) => kind === "commit" ? kind : id);

Deno.test("trace follows one task, and leaves its namesake in another queue out", async () => {
  using box = await newTeam();
  await landTask(box, "Parser", { "a.txt": "a\n" });
  await box.ok("task add tester Namesake");
  await box.ok("tests add --layer unit --area core --task developer:T-0001");
  await box.ok("tests run TS-0001 --by developer --result fail --evidence red");
  await box.ok('criteria add --id AC-login --text "It logs in" --owner tester');
  const dispute = ["dispute", "open", "--by", "tester", "--against", "developer", "--topic", "Tabs"];
  await box.ok([...dispute, "--task", "developer:T-0001", "--evidence", "x".repeat(1000)]);

  const trail = await box.json("trace developer:t-1");
  assert.deepEqual(ids(trail), ["developer:T-0001", "P-0001", "TS-0001", "D-0001", "commit", "commit"]);
  assert.ok(trail.events.some(({ action }) => action === "review.pass"));
  assert.ok(!trail.events.some(({ target }) => target === "tester:T-0001"));
  assert.deepEqual(await box.json("trace p-0001"), trail);
  assert.match(await box.exits(1, "trace T-0001"), /developer:T-0001.*tester:T-0001/);
  assert.deepEqual(ids(await box.json("trace core")), ["TS-0001"]);
  assert.deepEqual(ids(await box.json("trace ac-LOGIN")), ["AC-login"]);
  assert.match(await box.ok("trace D-0001"), /x\.\.\. \(\+\d+ chars: --full\)/);
  assert.match(await box.ok("trace D-0001 --full"), /x{1000}/);
  assert.equal((await box.json("trace Parser --limit 1")).omitted, trail.events.length);
  await box.ok("task rm tester T-0001");
  assert.match(await box.ok("trace tester:T-0001"), /task\.add.*\n.*task\.rm/);
  await box.exits(3, "trace T-0099");
});

Deno.test("trace tells the Python tool's records apart by queue", async () => {
  using box = await newTeam();
  await box.ok("task add developer Mine");
  await box.ok("task add tester Theirs");
  await (await box.team()).write({}, (draft) => {
    for (const role of ["developer", "tester"]) {
      draft.record({ action: "selfcheck", target: "T-0001", role, detail: role });
    }
  });
  const { events } = await box.json("trace developer:T-0001");
  assert.deepEqual(events.map(({ detail }) => detail), ["[P2] Mine", "developer"]);
});

Deno.test("the exported manifest verifies by its own instructions", async () => {
  using box = await newTeam();
  await box.ok('task add developer "Café 日本語"');
  const { paths } = await box.team();
  const before = Deno.readTextFileSync(paths.ledger);
  assert.match(await box.ok("ledger export --dry-run"), /^would write/);
  assert.equal(Deno.readTextFileSync(paths.ledger), before);
  assert.throws(() => box.read("docs/Team/AuditManifest.json"));

  await box.ok("ledger export --by ceo");
  const { ledger, artifacts, local_state, git } = JSON.parse(box.read("docs/Team/AuditManifest.json"));
  const sha256 = (text) => createHash("sha256").update(text).digest("hex");
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1))
      : value;
  const records = Deno.readTextFileSync(paths.ledger).trimEnd().split("\n").map((line) => JSON.parse(line));
  const head = records.reduce((prev, { hash: _, ...record }) => sha256(prev + JSON.stringify(record, sorted)), "");
  assert.deepEqual(ledger, { records: records.length, head, verified: true, problems: [] });
  assert.equal(records.at(-1).action, "ledger.export");
  assert.equal(git.head, box.git("rev-parse", "HEAD"));
  assert.equal(artifacts.length, 4);
  assert.ok(local_state.some(({ path }) => path.endsWith("Developer/TaskQueue.md")));
  for (const { path, sha256: hash } of [...artifacts, ...local_state]) assert.equal(sha256(box.read(path)), hash);
});
