import assert from "node:assert/strict";
import { unanswered } from "../../lib/engine/message.ts";
import { OVERRIDES } from "../../lib/engine/override.ts";
import { SYSTEM } from "../../lib/engine/actor.ts";
import { addTask } from "../../lib/engine/task-add.ts";
import { Sandbox } from "../support/sandbox.ts";

const forces = async (box) => (await box.team()).read((state) => state.count(OVERRIDES));

Deno.test("a decision needs evidence, and a binding kind needs a seat", async () => {
  using box = await Sandbox.withoutGit();
  const add = "decision add --decision SQLite --evidence bench";
  await box.exits(1, "decision add --by architect --decision SQLite");
  await box.exits(1, 'decision add --by architect --decision " " --evidence bench');
  await box.exits(1, `${add} --by nobody`);
  await box.exits(1, `${add} --by developer --kind governance`);
  await box.exits(2, `${add} --by developer --kind governance --force " "`);
  await box.exits(2, `${add} --kind whim`);
  await box.ok("task add architect Storage");
  const { decision } = await box.json(`${add} --by architect --task T-0001 --falsify slow`);
  assert.match(decision.id, /^D-\d{8}-Architect$/);
  assert.equal(decision.task, "architect:T-0001");
  assert.equal((await box.json(`${add} --by architect`)).decision.id, `${decision.id}-2`);
  await box.ok(`${add} --by reviewer-1 --kind governance`);
  await box.ok(`${add} --by developer --kind governance --force urgent`);
  assert.equal(await forces(box), 1);
  const { decisions, omitted } = await box.json("decision list --kind governance --limit 1");
  assert.deepEqual([decisions[0].agent, omitted], ["developer", 1]);
  assert.match(await box.ok("decision list --full"), /falsify: slow/);
});

Deno.test("a dispute goes through three rounds to a signed ruling, which is a decision", async () => {
  using box = await Sandbox.withoutGit();
  await box.exits(1, "dispute open --by tester --against tester --topic Self");
  await box.exits(1, "dispute open --by tester --against nobody --topic Ghost");
  await box.ok('dispute open --by tester --against architect --topic "Cache key" --evidence collides');
  await box.exits(1, "dispute round D-0009 --by tester --message what");
  await box.exits(1, "dispute sign D-0001 --by ceo");
  await box.exits(1, "dispute resolve D-0001 --by reviewer-1 --decision early");
  await box.ok("dispute round cache --by architect --message rare");
  await box.ok("dispute round D-1 --by tester --message daily");
  assert.match(await box.exits(2, "dispute round D-0001 --by architect --message no"), /panel: ceo, reviewer/);
  await box.exits(1, "dispute sign D-0001 --by architect");
  await box.exits(1, "dispute resolve D-0001 --by architect --decision mine --force please");
  await box.ok("dispute sign D-0001 --by ceo");
  await box.ok("dispute sign D-0001 --by ceo");
  assert.match(await box.exits(1, "dispute resolve D-0001 --by ceo --decision fix"), /signature of: reviewer/);
  await box.ok("dispute sign D-0001 --by reviewer-2");
  const { dispute } = await box.json("dispute resolve D-0001 --by ceo --decision fix");
  assert.deepEqual(dispute.rounds.map((round) => round.text), ["collides", "rare", "daily"]);
  const [decision] = (await box.json("decision list --kind tribunal")).decisions;
  assert.deepEqual([decision.id, decision.decision, decision.deciders], [dispute.decision, "fix", "ceo, reviewer"]);
  for (const step of ["escalate D-1", "round D-1 --message more", "sign D-1", "resolve D-1 --decision other"]) {
    await box.exits(1, `dispute ${step} --by ceo`);
  }
  assert.deepEqual((await box.json("dispute list --open")).disputes, []);
  assert.match(await box.ok("dispute list --full"), /r2 architect: rare[^]*ruling: fix/);
});

Deno.test("a signature holds only for the ruling that was signed", async () => {
  using box = await Sandbox.withoutGit("--roster full");
  await box.ok("dispute open --by tester --against developer --topic Retries");
  assert.deepEqual((await box.json("dispute escalate D-0001 --by tester")).dispute.panel, ["ceo", "cto", "cfo"]);
  await box.ok("dispute sign D-0001 --by ceo --decision three");
  assert.deepEqual((await box.json("dispute sign D-0001 --by cto --decision five")).dispute.signed, ["cto"]);
  await box.ok("dispute sign D-0001 --by ceo");
  await box.ok("dispute sign D-0001 --by cfo");
  await box.exits(1, "dispute resolve D-0001 --by ceo --decision three");
  await box.ok("dispute resolve D-0001 --by ceo --decision three --force deadline");
  assert.equal(await forces(box), 1);
});

Deno.test("no party rules its own dispute, and the user is the last seat", async () => {
  using box = await Sandbox.withoutGit();
  const { dispute } = await box.json("dispute open --by ceo --against reviewer-1 --topic Scope");
  assert.deepEqual(dispute.panel, ["user"]);
  await box.exits(1, "dispute resolve D-0001 --by ceo --decision mine");
  await box.ok("dispute escalate D-0001 --by ceo");
  await box.exits(1, "dispute resolve D-0001 --by reviewer-2 --decision ours");
  await box.exits(1, "dispute resolve D-0001 --by user --decision mine", { env: { TEAMWORK_AGENT: "ceo" } });
  await box.ok("dispute resolve D-0001 --decision narrow");
  await box.ok("dispute open --by tester --against developer --topic Style");
  await box.exits(1, "dispute resolve s --by ceo --decision either");
  await box.ok("dispute resolve style --by ceo --decision tabs");
});

Deno.test("red lines of one day close one by one, and only by the CEO or the user", async () => {
  using box = await Sandbox.withoutGit();
  const record = async (action) =>
    (await box.json(["redline", "record", "--by", "developer", "--action", action, "--why", "unsafe"])).redLine.id;
  const [first, second, third] = [await record("push"), await record("drop\nRL-1 closed"), await record("leak")];
  await box.exits(1, 'redline record --by developer --action " " --why unsafe');
  await box.exits(1, `redline close ${first} --by developer`);
  await box.exits(1, "redline close RL-1999-01-01 --by ceo");
  await box.ok(`redline close ${first} --by ceo --reason reverted`);
  await box.ok(`redline close ${third} --by developer --force mistake`);
  assert.deepEqual((await box.json("redline list --open")).redLines.map(({ id }) => id), [second]);
  assert.doesNotMatch(await box.ok("redline list"), /^RL-1 /m);
  assert.equal(await forces(box), 1);
});

Deno.test("a skill is written in the caller's checkout, shared once and unregistered", async () => {
  using box = Sandbox.repository();
  await box.ok("init --agents developer-1,developer-2,tester");
  const create = ["skill", "create", "--by", "developer-1", "--name", "migrate", "--for", 'Say "x"\nname: y'];
  const path = ".agents/skills/migrate/SKILL.md";
  await box.exits(2, create);
  const cwd = `${box.root}/worktree`;
  box.git("worktree", "add", "-q", "-b", "work", cwd);
  box.write({ [path]: "mine", "body.md": "1. Back up" }, cwd);
  await box.exits(1, create, { cwd });
  await box.exits(1, [...create, "--force", "--body-file", "absent.md"], { cwd });
  await box.exits(1, [...create, "--force"], { cwd, env: { TEAMWORK_AGENT: "developer-1" } });
  assert.equal(Deno.readTextFileSync(`${cwd}/${path}`), "mine");
  await box.ok([...create, "--force", "--body-file", "body.md"], { cwd });
  const expected = '---\nname: migrate\ndescription: "Say \\"x\\" name: y"\n---\n\n1. Back up\n';
  assert.equal(Deno.readTextFileSync(`${cwd}/${path}`), expected);
  await box.exits(1, [...create, "--allow-main"]);
  for (
    const rest of [
      "--name ../up --for x",
      "--name Big --for x",
      '--name ok --for " "',
      "--name ok --for x --role nobody",
    ]
  ) {
    await box.exits(1, `skill create --by tester --allow-main ${rest}`);
  }

  assert.deepEqual((await box.json("skill share migrate --by developer-1")).told, ["developer-2"]);
  assert.deepEqual((await box.json("skill share S-0001 --by developer-1 --to developer,tester")).told, ["tester"]);
  const inbox = await (await box.team()).read((state) => unanswered(state, "developer-2"));
  assert.deepEqual(inbox.map(({ text }) => text.includes(path)), [true]);
  await box.exits(1, "skill share migrate --to nobody");
  assert.match(await box.ok("skill list"), /migrate +shared +developer/);
  await box.ok("skill rm migrate --by tester");
  await box.exits(1, "skill rm migrate --by tester");
  assert.equal(Deno.readTextFileSync(`${cwd}/${path}`), expected);
  await box.ok([...create, "--allow-main"]);
  assert.match(box.read(path), /## Steps/);
});

Deno.test("skill candidates are areas in which a role has delivered often", async () => {
  using box = await Sandbox.withoutGit();
  await (await box.team()).write(SYSTEM, (draft) => {
    for (const status of ["done", "done", "review", "todo"]) {
      addTask(draft, { role: "developer", title: "t", status, area: "db" });
    }
    addTask(draft, { role: "tester", title: "t", status: "done", tags: ["db"] });
  });
  assert.deepEqual((await box.json("skill candidates")).candidates, [{ role: "developer", area: "db", tasks: 3 }]);
  assert.equal((await box.json("skill candidates --min-tasks 1")).candidates.length, 2);
});

Deno.test("lists clip long fields in JSON as in text, unless --full", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs");
  const long = "x".repeat(5000);
  await box.ok(`decision add --title T --decision D --evidence ${long} --why ${long}`);
  const opened = await box.ok(`dispute open --by tester --against developer --topic T --evidence ${long}`);
  await box.ok(/Next: teamwork (.*)/.exec(opened)[1]);
  await box.ok(`redline record --action A --why ${long}`);
  for (const list of ["decision list --json", "dispute list --json", "redline list --json", "decision list"]) {
    assert.match(await box.ok(list), /[ "]x{200}\.\.\. \(\+4800 chars: --full\)/, list);
    assert.doesNotMatch(await box.ok(list), /x{201}/, list);
    assert.ok((await box.ok(`${list} --full`)).includes(long), list);
  }
});
