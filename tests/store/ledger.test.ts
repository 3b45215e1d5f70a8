import assert from "node:assert/strict";
import { kind, put } from "../../lib/engine/state.ts";
import { TASKS } from "../../lib/engine/task.ts";
import { hasherFor, sha256 } from "../../lib/platform/sha256.ts";
import { digest } from "../../lib/store/ledger-record.ts";
import { Sandbox } from "../support/sandbox.ts";
import { addTasks, bareTeam, chained, edit, independentDigest, recordsOf, titles } from "./support.ts";

const NOTES = kind("note");

Deno.test("the digest matches the frozen vectors, with either hasher", async () => {
  const vectors = [
    ["d91494de3b28d6441e7a457d309dd26ad25b60217331ef1ff97feaf1df060531", {
      action: "decision.add",
      actor: "system",
      detail: "team 'Demo' initialised with 6 agent(s)",
      rev: "",
      role: "",
      target: "bootstrap",
      ts: "2026-10-17T09:00:00",
    }],
    ["d2a66ff01344ec972bf0d4460aa058703f8c11d71b7607505d47423844e7ead6", {
      action: "tests.run",
      actor: "Developer-1",
      detail: "unit/login passing: deno test @a1b2c3d -> 12 passed",
      rev: "a1b2c3d",
      role: "developer",
      target: "TS-0001",
      ts: "2026-10-17T09:00:05",
    }],
    ["b27e84df9ab6ed29193292d4d5552d1b2f4ad857e2f26691910fafb31edf07a6", {
      action: "memory.add",
      actor: "developer-1",
      detail: 'added short entry: Café 日本語 🚀 "q" a\\b / x y z \u0001\b\u001b[0m\u007f',
      rev: "",
      role: "developer",
      target: "k\te\ny\f\r",
      ts: "2026-10-17T09:01:00",
    }],
  ];
  for (const hasher of [await hasherFor(1), await hasherFor(1e6)]) {
    let prev = "";
    for (const [index, [hash, record]] of vectors.entries()) {
      assert.equal(await digest(prev, { ...record, n: index + 1, prev }, hasher), hash);
      prev = hash;
    }
    const frozen = "fc6cee09194dd2578bd7664604fcb72a539066fd34544cea0009c43eb6cdc289";
    assert.equal(await digest("0".repeat(64), { a: 1 }, hasher), frozen);
  }
  // The helper that writes the other tests' Python ledgers gives the reference file, byte for byte.
  const file = chained(vectors.map(([, record]) => record)).join("");
  assert.equal(await sha256(file), "a9715aac9dcb86798616ade588660593021273476405c615dc0ffb7db195fa1c");
});

Deno.test("our records verify under the frozen digest, whatever text they hold", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  const awkward = 'é 🚀 "q" \\ \u2028\u2029\x85\x7f\0 \ud800';
  await team.write({}, (draft) => {
    draft.record({ action: "note", target: awkward, detail: `${"a".repeat(399)}🚀bc` }, put(NOTES, "1", { awkward }));
    draft.record({ action: "note", target: "", rev: awkward });
  });
  assert.doesNotMatch(Deno.readTextFileSync(team.paths.ledger), /[\u2028\u2029\x85]/);
  const records = recordsOf(team);
  records.forEach((record, at) => assert.equal(record.hash, independentDigest(records[at - 1]?.hash ?? "", record)));
  assert.equal(records.at(-2).detail, `${"a".repeat(399)}🚀`);
  assert.deepEqual(records.slice(-2).map(({ more }) => more), [true, undefined]);
  assert.match(await box.ok("ledger verify"), new RegExp(`verified: 5 records, head ${records.at(-1).hash}`));
});

Deno.test("what the ledger cannot hold is refused, and so is the rest of that command", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  const before = recordsOf(team);
  for (const cost of [0.5, NaN, Infinity, 2 ** 60, [1.5], new Date(), new Map(), 1n]) {
    const write = team.write({}, (draft) => {
      draft.record({ action: "note", target: "1" }, put(NOTES, "1", { fine: 1 }));
      draft.record({ action: "note", target: "2" }, put(NOTES, "2", { nested: { cost } }));
    });
    await assert.rejects(write, { code: "not-storable", message: /"cost"/ });
  }
  assert.deepEqual(recordsOf(team), before);
  assert.equal(await team.read((state) => state.count(NOTES)), 0);
});

Deno.test("a command cut at any byte is kept whole or not at all", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  const { ledger, head } = team.paths;
  const [committed, oldHead] = [Deno.readFileSync(ledger), Deno.readFileSync(head)];
  await team.write({}, (draft) => {
    for (const id of ["é", "b"]) draft.record({ action: "n", target: id }, put(NOTES, id, {}));
  });
  const whole = Deno.readFileSync(ledger);
  Deno.writeFileSync(head, oldHead);
  Deno.truncateSync(ledger, committed.length);
  await team.read(() => {});
  for (let length = committed.length; length < whole.length; length++) {
    Deno.writeFileSync(ledger, whole.subarray(committed.length, length), { append: true });
    const lacksOnlyLineFeed = length === whole.length - 1;
    assert.equal(await team.read((state) => state.count(NOTES)), lacksOnlyLineFeed ? 2 : 0, `cut at ${length}`);
    assert.deepEqual(Deno.readFileSync(ledger), lacksOnlyLineFeed ? whole : committed);
  }
  await box.ok("ledger verify");
});

Deno.test("NUL bytes past the head are cut, even before a whole line", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await addTasks(team, "kept");
  edit(team.paths.ledger, (text) => `${text}${"\0".repeat(300)}\n{"action":"x","n":9}\n`);
  assert.match(await box.ok("ledger verify"), /unfinished write/);
  await box.ok("task add developer next");
  assert.deepEqual(await titles(box), ["kept", "next"]);
  assert.equal((await box.json("ledger verify")).tornBytes, 0);
  assert.match(Deno.readTextFileSync(`${team.paths.runtime}/TornTails`), /"n":9/);
});

const lines = (change) => (text) => change(text.split(/(?<=\n)/)).join("");
const TAMPERING = {
  "an edit of the same size": [(text) => text.replace('"title":"two"', '"title":"TWO"'), /record 5 was altered/],
  "a removed record": [lines((all) => all.toSpliced(4, 1)), /does not follow/],
  "a repeated record": [lines((all) => [...all, all[4]]), /does not follow/],
  "swapped records": [lines((all) => all.toSpliced(3, 2, all[4], all[3])), /does not follow/],
  "a garbled line": [lines((all) => all.with(4, "oops\n")), /not a JSON object/],
  "a garbled last line": [lines((all) => all.with(-1, "oops\n")), /not a JSON object/],
  "a lost record": [lines((all) => all.slice(0, -1)), /ends at record 5, but 6 were committed/],
  "a half of the last record": [(text) => text.slice(0, -40), /not a JSON object/],
  "a chain that was computed anew": [
    lines((all) => chained(all.map((line) => JSON.parse(line.replace('"title":"two"', '"title":"2"'))))),
    /not the one that was committed/,
  ],
};

for (const [name, [tamper, problem]] of Object.entries(TAMPERING)) {
  Deno.test(`${name} stops every command until a repair puts it on record`, async () => {
    using box = new Sandbox();
    const team = await bareTeam(box);
    for (const title of ["one", "two", "three"]) await addTasks(team, title);
    // File times advance in ticks of some milliseconds.
    await new Promise((resolve) => setTimeout(resolve, 15));
    edit(team.paths.ledger, tamper);
    const damaged = Deno.readTextFileSync(team.paths.ledger);
    assert.match(await box.exits(1, "ledger verify"), problem);
    assert.match(await box.exits(1, "task list"), /ledger repair/);
    await box.exits(1, "task next developer");
    assert.match(await box.exits(1, "ledger repair --reason x --by developer"), /cannot repair/);
    await box.exits(1, "ledger repair --reason x", { env: { TEAMWORK_AGENT: "reviewer" } });
    assert.equal(Deno.readTextFileSync(team.paths.ledger), damaged);

    await box.ok("ledger repair --reason 'a bad merge' --by reviewer");
    assert.match(await box.ok("ledger verify"), /earlier breaks? on record/);
    await box.ok("task add developer four");
    assert.ok((await titles(box)).includes("four"));
    assert.equal(await team.replay((state) => state.count(kind("override"), { status: "unaccepted" })), 1);
    assert.match(await box.ok("ledger repair --reason again"), /nothing to repair/);
  });
}

Deno.test("accepting one edit does not accept the next edit of that record", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await addTasks(team, "one");
  edit(team.paths.ledger, (text) => text.replace('"title":"one"', '"title":"second"'));
  await box.ok("ledger repair --reason x");
  edit(team.paths.ledger, (text) => text.replace('"title":"second"', '"title":"third"'));
  assert.match(await box.exits(1, "ledger verify"), /record 4 was altered/);
});

Deno.test("an edit that hides behind a dead writer's append is found by a replay", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await addTasks(team, "one");
  edit(team.paths.ledger, (text) => `${text.replace('"title":"one"', '"title":"ONE"')}{"torn`);
  await assert.rejects(team.replay((state) => state.count(TASKS)), { code: "ledger-damaged" });
});

Deno.test("a newer format is refused, and nothing is changed", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  const records = recordsOf(team);
  records[0].changes[0].value.format = 99;
  const text = `${chained(records).join("")}{"what a later version may leave`;
  Deno.writeTextFileSync(team.paths.ledger, text);
  Deno.removeSync(team.paths.head);
  for (const command of ["task list", "task add developer x", "ledger repair --reason x"]) {
    assert.match(await box.exits(1, command), /format 99.*Upgrade/s);
  }
  assert.equal(Deno.readTextFileSync(team.paths.ledger), text);
});

Deno.test("a ledger without its team record is refused until a repair writes one", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await addTasks(team, "one");
  Deno.writeTextFileSync(team.paths.ledger, chained(recordsOf(team).slice(1)).join(""));
  Deno.removeSync(team.paths.head);
  assert.equal((await titles(box)).code, "no-team-record");
  assert.match(await box.ok("ledger repair --reason lost"), /new team record/);
  await box.ok("task add developer two");
  assert.deepEqual(await titles(box), ["one", "two"]);
});

Deno.test("ledger show filters, reads append nothing, and --reconcile mends a lagging head", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  const oldHead = Deno.readTextFileSync(team.paths.head);
  await addTasks(team, "one", "two");
  await box.ok("task next developer");
  const newHead = Deno.readTextFileSync(team.paths.head);
  const shown = async (options) => (await box.json(`ledger show ${options}`)).records.map(({ n }) => n);
  assert.deepEqual(await shown("--tail 2"), [5, 6]);
  assert.deepEqual(await shown("--action task.a"), [4, 5]);
  assert.deepEqual(await shown("--actor Developer"), [6]);
  assert.deepEqual(await shown("--target t-0001"), [4, 6]);
  assert.deepEqual(await shown("--tail 0"), [1, 2, 3, 4, 5, 6]);
  assert.match(await box.ok("ledger show --tail 1"), /task\.claim.*\n1 of 6 records/);

  Deno.writeTextFileSync(team.paths.head, oldHead);
  await box.ok("ledger verify");
  assert.equal(Deno.readTextFileSync(team.paths.head), oldHead);
  await box.ok("ledger verify --reconcile");
  assert.equal(Deno.readTextFileSync(team.paths.head), newHead);
});
