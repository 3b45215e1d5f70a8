import assert from "node:assert/strict";
import { similarTitles } from "../../lib/inspect/similar-titles.ts";
import { patch } from "../../lib/engine/state.ts";
import { TASKS } from "../../lib/engine/task.ts";
import { sha256 } from "../../lib/platform/sha256.ts";
import { digest } from "../../lib/store/ledger-record.ts";
import { findings, landTask, newTeam } from "./support.ts";

const DAY_MS = 86_400_000;

Deno.test("a team that has reached STOP audits clean, and its claims reproduce", async () => {
  using box = await newTeam();
  await box.ok('criteria add --id AC-1 --text "a exists" --owner developer --check "test -f a.txt"');
  await landTask(box, "First", { "a.txt": "a\n" });
  await landTask(box, "Second", { "b.txt": "b\n" });
  await box.ok("verify");
  assert.match(await box.ok("loop"), /STOP/);
  await box.ok("ledger export");
  const { findings, checked } = await box.json("audit --replay");
  assert.deepEqual(findings, []);
  assert.ok(checked.anchors >= 3 && checked.artifacts >= 1 && checked.replayed >= 3, JSON.stringify(checked));
  assert.match(await box.ok("audit"), /^clean \(/);
});

Deno.test("--replay reuses no pass, and runs what a reviewer only attested", async () => {
  using box = await newTeam('test ! -f "$BROKEN"');
  const env = { BROKEN: `${box.root}/broken` };
  Object.assign(box.env, env);
  const { ref } = await landTask(box, "First", { "a.txt": "a\n" }, { review: ["--replay", "test -f b.txt"] });
  await box.ok("audit");
  assert.match(await box.exits(1, "audit --replay"), new RegExp(`\\[not-reproduced\\] ${ref}: .*fail: test -f b.txt`));
  await box.ok(`audit --accept ${ref} --replay`);
  await box.ok("audit --replay");
  Deno.writeTextFileSync(env.BROKEN, "");
  assert.match(await box.exits(1, "audit --replay"), new RegExp(`\\[not-reproduced\\] ${ref}: .*BROKEN`));
});

Deno.test("artifacts and check output are hashed again", async () => {
  using box = await newTeam();
  box.commit({ "tracked.txt": "one\n" });
  box.write({ "report.txt": "12 passed\n" });
  const review = ["--artifact", "report.txt", "--artifact", "tracked.txt"];
  const { selfcheck } = await landTask(box, "First", { "a.txt": "a\n" }, { review });
  box.commit({ "tracked.txt": "two\n" });
  assert.deepEqual(await findings(box), [], "git still has the version that was recorded");
  const log = selfcheck.evidence.find(({ kind }) => kind === "executed").output.path;
  box.write({ "report.txt": "13 passed\n", "tracked.txt": "three\n" });
  Deno.removeSync(`${box.project}/${log}`);
  assert.deepEqual((await findings(box)).sort(), [log, "report.txt", "tracked.txt"].map((path) => `artifact ${path}`));
  await box.exits(1, "audit --accept artifact --by reviewer-1");
  await box.ok("audit --accept artifact");
  await box.ok("audit");
  box.write({ "report.txt": "14 passed\n" });
  assert.deepEqual(await findings(box), ["artifact report.txt"]);
});

Deno.test("a team's commit without a landing, a copied trailer and a lost landing are found", async () => {
  using box = await newTeam();
  const { ref, mergeCommit } = await landTask(box, "First", { "a.txt": "a\n" });
  box.commit({ "mine.txt": "the user's own\n" });
  const author = "--author=Developer <developer@agents.nidvue.com>";
  const sneaked = ["sneak", box.git("log", "-1", "--format=%B", mergeCommit)].map((message) => {
    box.git("commit", "--allow-empty", author, "-m", message);
    return `unlanded-commit ${box.git("rev-parse", "--short=7", "HEAD")}`;
  });
  assert.deepEqual(await findings(box), sneaked.reverse());
  box.git("reset", "-q", "--hard", `${mergeCommit}^`);
  assert.deepEqual(await findings(box), [`lost-landing ${ref}`]);
});

Deno.test("an edited ledger is found, and so is one rewritten with new hashes", async () => {
  using box = await newTeam();
  await landTask(box, "First", { "a.txt": "a\n" });
  const { paths } = await box.team();
  const edited = Deno.readTextFileSync(paths.ledger).replaceAll("First", "Other");
  Deno.writeTextFileSync(paths.ledger, edited);
  assert.deepEqual(await findings(box), ["ledger Ledger.jsonl"]);
  await box.exits(1, "ledger export");

  let [prev, rewritten] = ["", ""];
  for (const line of edited.trimEnd().split("\n")) {
    const record = { ...JSON.parse(line), prev };
    prev = await digest(prev, record, sha256);
    rewritten += `${JSON.stringify({ ...record, hash: prev })}
`;
  }
  Deno.writeTextFileSync(paths.ledger, rewritten);
  Deno.removeSync(paths.head);
  await box.ok("ledger verify");
  assert.match(await box.exits(1, "audit"), /^problem \[anchor\] \w{7}: .*rewritten/);
  await box.exits(1, "audit --accept anchor --by ceo");
  await box.ok("audit --accept anchor");
  assert.match(await box.ok("audit"), /^note \[accepted-anchor\]/);
  assert.doesNotMatch(await box.exits(1, "loop"), /anchor/);
});

Deno.test("an override is one finding until the user or another role accepts it", async () => {
  using box = await newTeam();
  await box.ok("task add developer Rush");
  await box.ok("task set developer T-0001 --status done --force deadline");
  assert.deepEqual(await findings(box), ["override F-0001", "override F-0002", "override F-0003"]);
  assert.match(await box.exits(1, "audit --accept --by developer"), /your own role forced F-0001/);
  await box.exits(1, "audit --accept F-0001 --by developer");
  await box.exits(1, "audit --accept", { env: { TEAMWORK_AGENT: "reviewer-1" } });
  await box.exits(1, "audit --accept F-0009");
  await box.exits(2, "audit F-0001");
  await box.ok("audit --accept f-0001 --by reviewer-1");
  assert.equal((await findings(box)).length, 2);
  await box.ok("audit --accept");
  await box.ok("audit");
  assert.match(await box.ok("trace F-0001"), /accepted by: reviewer-1/);
});

Deno.test("each stuck or unproven record is reported once", async () => {
  using box = await newTeam();
  await box.ok('task add developer "Parse the config file" --status doing');
  await box.ok('task add tester "Parse config file quickly" --status blocked');
  await box.ok("task add developer Imported --bug");
  const team = await box.team();
  const done = patch(TASKS, "developer:T-0002", { status: "done" });
  await team.write({}, (draft) => draft.record({ action: "import.task", target: done.id }, done));
  await box.ok("dispute open --by tester --against developer --topic Tabs --evidence measured");
  await box.ok('redline record --by tester --action "drop the database" --why unsafe');
  box.commit({ "big.bin": "x".repeat(1_000_000), "notes.md": "[a](gone.md) https://deno.com" });
  box.clockOffsetMs = 3 * DAY_MS;
  assert.deepEqual((await findings(box)).map((line) => line.replace(/RL-.*/, "RL")), [
    "unproven developer:T-0002",
    "red-line RL",
    "dispute D-0001",
    "blocked tester:T-0001",
    "stale developer:T-0001",
    "duplicate developer:T-0001",
    "large-file big.bin",
    "broken-link notes.md:1",
    "link-style notes.md:1",
  ]);
  const output = await box.exits(1, "audit --stale-days 4");
  assert.match(output, /done without evidence, a passed self-check, a passed review, a repro/);
  assert.match(output, /7 problems, 1 note/);
});

Deno.test("similar titles are grouped in near-linear time", () => {
  const titles = (list) =>
    similarTitles(list.map((title) => ({ title }))).map((group) => group.map((one) => one.title));
  const distinct = ["Build the login page", "Build the logout page", "Port module 1", "Port module 2", "a", "b"];
  assert.deepEqual(titles([...distinct, "build LOGIN page now"]), [["Build the login page", "build LOGIN page now"]]);
  const word = (index, place) => "abcdefghij"[Math.floor(index / 10 ** place) % 10].repeat(4 + place);
  const alike = Array.from({ length: 100_000 }, (_, index) => [0, 1, 2, 3, 4].map((at) => word(index, at)).join(" "));
  const started = performance.now();
  assert.ok(titles(alike).length > 1000);
  assert.equal(titles(alike.map(() => "The same title"))[0].length, 100_000);
  // Comparing every pair would take minutes.
  assert.ok(performance.now() - started < 30_000);
});
