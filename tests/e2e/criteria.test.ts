import assert from "node:assert/strict";
import { counter, project } from "../checks/support.ts";

const launched = (agent) => ({ env: { TEAMWORK_AGENT: agent } });
const standings = async (box) => (await box.json("criteria list")).criteria.map(({ status }) => status);
const testStandings = async (box) => (await box.json("tests list")).tests.map(({ status }) => status);

Deno.test("a criterion without a check needs another role's evidence", async () => {
  using box = await project();
  await box.exits(3, "criteria list");
  await box.ok('criteria add --id AC-login --text "Unlike AC-1, it logs in" --owner developer --by ceo');
  await box.ok('criteria add --id AC-1 --text "It logs out" --owner dev-2 --by ceo');
  await box.exits(1, "criteria add --id ac-LOGIN --text again");
  await box.exits(1, "criteria add --id login --text again");
  assert.match(await box.exits(1, "criteria verify AC-1 --by developer --evidence seen"), /owns AC-1/);
  assert.match(await box.exits(1, "criteria verify AC-1 --by tester --evidence ' '"), /needs evidence/);
  assert.match(await box.exits(1, "criteria verify logs --by tester --evidence seen"), /AC-login, AC-1/);
  await box.exits(1, "criteria verify AC-9 --by tester --evidence seen");
  assert.match(await box.ok("criteria verify AC-1 --by tester --evidence seen"), /attested by tester: seen/);
  await box.exits(1, "criteria list");
  await box.ok("criteria verify 'logs in' --evidence seen");
  box.commit({ "app.txt": "two" });
  await box.ok("criteria list");
  await box.ok("criteria reopen AC-1 --by developer --reason broke");
  assert.deepEqual(await standings(box), ["verified", "open"]);
});

Deno.test("a criterion with a check is verified only by a run on the base, which goes stale with the code", async () => {
  using box = await project();
  await box.ok("criteria add --id AC-1 --text two --check 'grep two app.txt || { echo not yet; false; }'");
  box.write({ "app.txt": "two" });
  assert.match(await box.exits(1, "criteria verify AC-1 --by tester --evidence 'trust me'"), /not yet/);
  assert.deepEqual(await standings(box), ["failing"]);
  box.commit({ "app.txt": "two" });
  await box.exits(1, "criteria verify AC-1 --by developer");
  assert.match(await box.ok("criteria verify AC-1 --by tester"), /executed at/);
  box.commit({ "docs/Team/Archive.md": "landed" });
  assert.deepEqual(await standings(box), ["verified"]);
  for (const path of ["docs/guide.md", "docs/Teams/x", "src/docs/Team/x"]) {
    box.commit({ [path]: "changed" });
    assert.deepEqual(await standings(box), ["stale"], path);
    await box.ok("verify");
  }
  box.commit({ "app.txt": "three" });
  await box.ok("criteria verify AC-1 --rev HEAD~");
  assert.deepEqual(await standings(box), ["stale"]);
});

Deno.test("a criterion that cites a test needs a third role's, and stands or falls with it", async () => {
  using box = await project();
  await box.ok("criteria add --id AC-1 --text works --owner developer");
  await box.ok("tests add --layer unit --command true");
  await box.ok("tests add --layer integration --command 'grep one app.txt'");
  assert.match(await box.exits(1, "criteria verify AC-1 --by reviewer-1 --test TS-2"), /pending/);
  await box.ok("verify");
  await box.exits(1, "criteria verify AC-1 --by reviewer-1 --test TS-0001");
  await box.exits(1, "criteria verify AC-1 --by tester --test TS-0002");
  await box.ok("criteria verify AC-1 --by reviewer-1 --test TS-0002");
  box.commit({ "app.txt": "two" });
  await box.exits(1, "verify");
  assert.deepEqual(await standings(box), ["stale"]);
});

Deno.test("tests add keeps each layer with its role, and one record to a layer and area", async () => {
  using box = await project();
  await box.ok("task add developer Parser");
  assert.equal((await box.json("tests add --layer unit --task T-0001 --command true")).test.key, "unit/t-0001");
  assert.match(await box.ok("tests add --layer unit --area Core --command true"), /unit\/core[^]*warning: TS-0001/);
  await box.exits(1, "tests add --layer unit --area core");
  await box.exits(2, "tests add --layer smoke");
  await box.exits(1, "tests add --layer unit --task T-0009");
  await box.exits(1, "tests add --layer integration --owner developer");
  await box.ok("tests add --layer integration --owner developer --force 'no tester today'");
  await box.exits(1, "tests add --layer security");
  assert.equal((await box.json("tests add --layer security --no-owner-check")).test.role, "reviewer");
  assert.equal((await box.json("tests list --layer unit")).tests.length, 2);
});

Deno.test("claiming a pass runs the command; without one it takes another role's word", async () => {
  using box = await project();
  const runs = counter(box);
  await box.ok(["tests", "add", "--layer", "unit", "--command", `${runs.command}; grep two app.txt`]);
  await box.ok("tests add --layer acceptance");
  await box.exits(1, "tests run TS-0001 --by tester --result pass --evidence green");
  assert.equal(runs.count(), 0);
  await box.exits(1, "tests run TS-0001 --by developer --result pass --evidence green");
  await box.exits(1, "tests run TS-0002 --by reviewer-1 --result pass --evidence fine");
  await box.exits(1, "tests run TS-0002 --by ceo --result pass");
  assert.deepEqual(await testStandings(box), ["failing", "pending"]);
  box.commit({ "app.txt": "two" });
  await box.ok("tests run TS-0001 --by developer --result pass --evidence green");
  await box.ok("tests run TS-0002 --by ceo --result pass --evidence fine");
  assert.deepEqual(await testStandings(box), ["passing", "passing"]);
  await box.ok("tests run TS-0001 --by developer --result fail --evidence 'It hangs now and then'");
  assert.deepEqual([await testStandings(box), runs.count()], [["failing", "passing"], 2]);
  assert.equal((await box.json("tests run TS-0002 --by reviewer-1 --command true")).test.executed.outcome, "pass");
});

Deno.test("an artifact is a file inside the project, and its hash goes into the ledger", async () => {
  using box = await project();
  await box.ok("tests add --layer unit");
  box.write({ "outside.txt": "x" }, box.root);
  box.write({ "out/report.txt": "abc" });
  Deno.symlinkSync(`${box.root}/outside.txt`, `${box.project}/link`);
  for (const path of ["../outside.txt", "link", "out", "missing"]) {
    assert.match(await box.exits(1, `tests run TS-0001 --evidence seen --artifact ${path}`), /the artifact/);
  }
  const { test } = await box.json("tests run TS-0001 --evidence seen --artifact report.txt", {
    cwd: `${box.project}/out`,
  });
  const sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  assert.deepEqual(test.attested.artifacts, [{ path: "out/report.txt", sha256, bytes: 3 }]);
  assert.ok(Deno.readTextFileSync((await box.team()).paths.ledger).includes(sha256));
});

Deno.test("tests plan shows the gaps in the default or the declared layers", async () => {
  using box = await project();
  await box.exits(3, "tests plan");
  await box.ok("tests add --layer unit --area core --command true");
  await box.ok("verify");
  assert.match(await box.exits(1, "tests plan"), /core +\+ +\? +\?[^]*2 gaps/);
  await box.exits(1, "tests require --area core --layers unit --by tester --reason small");
  await box.exits(1, "tests require --area core --layers unit --by architect");
  await box.exits(1, "tests require --area core --layers unit,smoke --by architect --reason small");
  await box.ok("tests require --area Core --layers unit --by architect --reason small");
  await box.ok("tests plan");
  box.commit({ "app.txt": "two" });
  assert.match(await box.exits(1, "tests plan"), /core +~/);
});

Deno.test("no launched agent and no author weakens a criterion, a test record or a required layer", async () => {
  using box = await project();
  await box.ok("criteria add --id AC-1 --text holds --check false");
  await box.ok("tests add --layer unit --area core --command false");
  await box.ok("tests add --layer integration --area core");
  await box.ok("tests add --layer unit --area spare");
  await box.ok("tests rm spare --by developer");
  await box.ok("task add developer Work");
  await box.ok("task next developer");
  const ledger = async () => Deno.readTextFileSync((await box.team()).paths.ledger);
  const before = await ledger();
  await box.exits(2, "criteria rm AC-1 --by developer");
  await box.exits(1, "tests rm TS-0001 --by developer");
  await box.exits(1, "tests rm TS-0001 --by tester");
  await box.exits(1, "tests run TS-0001 --by developer --command true");
  await box.exits(1, "tests run TS-0001 --by developer --result fail --evidence x --command true");
  await box.exits(1, "tests run TS-0002 --command true", launched("tester"));
  for (const line of ["criteria rm AC-1", "tests rm TS-0001", "tests require --area core --layers unit --reason x"]) {
    for (const forced of ["", " --force why"]) await box.exits(1, line + forced, launched("ceo"));
  }
  assert.equal(await ledger(), before);
  await box.ok("criteria rm AC-1 --by ceo");
  await box.ok("tests rm TS-0001 --by developer --force obsolete");
  assert.match(await box.exits(1, "loop"), /developer forced a gate of TS-0001/);
});
