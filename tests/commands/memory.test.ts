import assert from "node:assert/strict";
import { SYSTEM } from "../../lib/engine/actor.ts";
import { briefMemory } from "../../lib/engine/memory-brief.ts";
import { memoryLimits } from "../../lib/engine/memory-consolidate.ts";
import { copyMemory } from "../../lib/engine/memory-copy.ts";
import { remember } from "../../lib/engine/memory-edit.ts";
import { MEMORIES } from "../../lib/engine/memory.ts";
import { Sandbox } from "../support/sandbox.ts";

const DAY = 86_400_000;

async function fill(box, role, notes) {
  const team = await box.team();
  await team.write(SYSTEM, (draft) => notes.forEach((note) => remember(draft, role, note, memoryLimits({}))));
}

const recalled = async (box, ...argv) => (await box.json(["recall", ...argv])).entries.map((entry) => entry.text);
const sizes = async (box, role) => (await box.json(`stats --agent ${role}`)).roles[0];

Deno.test("a role's agents share one memory, and an unstaffed role uses its lane's", async () => {
  using box = await Sandbox.withoutGit();
  await box.ok('remember reviewer-1 "Check the migrations" --src pr-4 --rev abc123');
  await box.ok('remember technical-writer "Docs use British spelling"');
  assert.match(await box.ok("load reviewer-2"), /by reviewer-1, from pr-4, at abc123\)\n {2}Check the migrations/);
  assert.match(await box.ok("load developer"), /British/);
  assert.doesNotMatch(await box.ok("load tester"), /migrations|British/);
});

Deno.test("a key updates its entry in any layer, and a new text drops the old source", async () => {
  using box = await Sandbox.withoutGit();
  await box.ok("remember developer old --key port --layer long --importance 4 --tags b --pin --src wiki");
  const { entry, added } = await box.json("remember developer new --key port --importance 1 --tags a --by tester");
  assert.equal(added, false);
  const { id, text, status, importance, pinned, tags, src, by } = entry;
  assert.deepEqual([id, text, status, importance, pinned, tags, src, by], [
    "M-0001",
    "new",
    "long",
    4,
    true,
    ["a", "b"],
    "",
    "tester",
  ]);
  assert.deepEqual(await recalled(box, "old"), []);
});

Deno.test("what falls out of a cap is archived, found by recall and brought back by touch", async () => {
  using box = await Sandbox.withoutGit();
  await fill(box, "developer", [
    { text: "the pinned trifle", importance: 0, pin: true, layer: "long" },
    { text: "an unimportant walrus", importance: 0 },
    ...Array.from({ length: 398 }, (_, n) => ({ text: `fact ${n}` })),
  ]);
  assert.deepEqual(await sizes(box, "developer"), {
    role: "developer",
    short: 24,
    long: 64,
    archived: 312,
    overCap: false,
  });
  assert.deepEqual(await recalled(box, "trifle", "--layer", "long"), ["the pinned trifle"]);
  assert.deepEqual(await recalled(box, "fact 397", "--layer", "short", "--limit", "1"), ["fact 397"]);
  assert.deepEqual(await recalled(box, "walrus", "--layer", "archived"), ["an unimportant walrus"]);
  assert.equal((await box.json('touch developer "fact 40"')).entry.status, "short");
  assert.match(await box.ok("stats --all", { env: { TEAMWORK_LONG_CAP: "10" } }), /64\/10 .*over cap/);
});

Deno.test("reading writes nothing; consolidate promotes or archives what is stale", async () => {
  using box = await Sandbox.withoutGit();
  await fill(box, "tester", [{ text: "keep" }, { text: "minor", importance: 1 }, { text: "pin", pin: true }, {
    text: "used",
  }]);
  await box.ok("touch tester used");
  await box.ok("touch tester M-4");
  box.clockOffsetMs = 4 * DAY;
  const { ledger } = (await box.team()).paths;
  const before = Deno.readTextFileSync(ledger);
  for (const line of ["load tester", "recall keep", "stats"]) await box.ok(line);
  assert.match(await box.ok("consolidate --dry-run"), /would promote 1 and archive 1/);
  assert.equal(Deno.readTextFileSync(ledger), before);
  const { moves } = await box.json("consolidate --agent tester");
  assert.deepEqual(moves.map(({ label, to }) => [label, to]), [["keep", "long"], ["minor", "archived"]]);
  assert.equal((await sizes(box, "tester")).short, 2);
});

Deno.test("recall ranks by relevance, then by importance, within its scope", async () => {
  using box = await Sandbox.withoutGit();
  await fill(box, "developer", [
    { text: "cache warms at boot", importance: 4 },
    { text: "cache clears at noon", importance: 1 },
    { text: "stale cache breaks deploys", importance: 1 },
    { text: "see the runbook", key: "authentication", tags: ["oncall"] },
  ]);
  await box.ok('global "cache nothing private"');
  await box.ok('remember tester "cache the fixtures"');
  assert.deepEqual(await recalled(box, "deploy cache", "--agent", "developer"), [
    "stale cache breaks deploys",
    "cache warms at boot",
    "cache clears at noon",
  ]);
  assert.deepEqual(await recalled(box, "auth"), ["see the runbook"]);
  assert.deepEqual(await recalled(box, "ONCALL"), ["see the runbook"]);
  assert.deepEqual(await recalled(box, "cache", "--global"), ["cache nothing private"]);
  assert.equal((await recalled(box, "cache", "--global", "--agent", "tester")).length, 2);
  assert.equal((await box.json("recall cache --all --limit 2")).omitted, 3);
  assert.deepEqual(await recalled(box, "--limit", "1"), ["cache warms at boot"]);
});

Deno.test("recall finds unspaced scripts and takes every query as text, also after a rebuild", async () => {
  using box = await Sandbox.withoutGit();
  const texts = [
    "使用Redis缓存数据库连接",
    "数量和证据",
    "テストは毎晩実行する",
    "배포는 금요일",
    "café NOT a => b",
    "abc",
  ];
  await fill(box, "developer", texts.map((text) => ({ text })));
  Deno.removeSync((await box.team()).paths.index);
  const found = { 数据: 0, 缓存: 0, 库: 0, redis: 0, 数据库的连接: 0, テスト: 2, 배포: 3, cafe: 4, NOT: 4, "=>": 4 };
  for (const [query, index] of Object.entries(found)) {
    assert.deepEqual(await recalled(box, query), [texts[index]], query);
  }
  for (const query of ['"', "(", ".*", "a.c", "text:x", "x OR", "NEAR(", "^", "'; DROP TABLE records", "\ud800"]) {
    assert.deepEqual(await recalled(box, query), [], query);
  }
});

Deno.test("load and briefs are bounded, and put pinned entries first", async () => {
  using box = await Sandbox.withoutGit();
  await fill(box, "developer", Array.from({ length: 24 }, (_, n) => ({ text: `${n} ${"界\n".repeat(2000)}` })));
  await box.ok('global "Never push on Fridays" --pin');
  const output = await box.ok("load developer");
  assert.ok(new TextEncoder().encode(output).length < 4096);
  assert.match(output, /^developer memory: 24 short-term.*\nglobal:M-0001 .*\n {2}Never push[^]*and \d+ more/);
  assert.equal((await box.json("load developer --limit 0")).entries.length, 25);
  const brief = await (await box.team()).read((state) => briefMemory(state, "developer", 1500));
  assert.ok(brief.length <= 1500);
  assert.match(brief, /^- \(team\) Never push on Fridays\n(- .*\n)+- \(more: teamwork recall/);
});

Deno.test("forget deletes one entry, whose id is never used again", async () => {
  using box = await Sandbox.withoutGit();
  await box.ok("global wrong --key rule --by ceo");
  await box.ok("forget global rule");
  assert.deepEqual(await recalled(box, "wrong"), []);
  assert.equal((await box.json("global right")).entry.ref, "global:M-0002");
});

Deno.test("memory's refusals", async () => {
  using box = await Sandbox.withoutGit();
  await fill(box, "developer", [{ text: "alpha one" }, { text: "alpha two" }]);
  await box.ok("global rule");
  assert.match(await box.exits(1, "forget developer alpha"), /M-0001.*M-0002/);
  await box.exits(1, "touch developer M-0009");
  await box.exits(1, "touch developer M-0001 --layer long");
  await box.exits(1, "forget tester developer:M-0001");
  await box.exits(1, "remember nobody text");
  await box.exits(1, "remember developer text --by nobody");
  await box.exits(1, 'remember developer " "');
  await box.exits(1, "load nobody");
  await box.exits(1, "recall x --agent nobody");
  await box.exits(1, "global text --by developer");
  await box.exits(1, "forget global rule --by developer");
  await box.exits(1, "forget developer M-0001", { env: { TEAMWORK_AGENT: "tester" } });
  await box.exits(2, "remember developer text --layer middle");
  await box.exits(2, "stats", { env: { TEAMWORK_SHORT_CAP: "many" } });
  assert.equal((await recalled(box)).length, 3);
});

Deno.test("a new team takes over another's memory once, folded into its own lanes", async () => {
  using box = await Sandbox.withoutGit();
  await box.ok('remember tester "Seed the database" --key seed');
  await box.ok('global "Be brief"');
  const entries = await (await box.team()).read((state) => state.list(MEMORIES));
  await box.ok("init --no-git --team next --agents developer");
  const next = await box.team("next");
  const copy = () => next.write(SYSTEM, (draft) => copyMemory(draft, entries, "First"));
  assert.deepEqual([await copy(), await copy()], [2, 0]);
  assert.deepEqual(await recalled(box, "--team", "next", "--agent", "developer"), ["Seed the database"]);
  assert.deepEqual(await recalled(box, "--team", "next", "--global"), ["Be brief"]);
});
