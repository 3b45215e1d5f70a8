import assert from "node:assert/strict";
import { Crew, PASS } from "../landing/support.ts";

const LAUNCHED = { env: { TEAMWORK_AGENT: "developer" } };

async function named(box) {
  return (await box.json("loop")).reasons.filter(({ code }) => code === "open-task").map(({ command }) => command);
}

for (const change of ["policy set --check false", "task set developer a --by user --check false"]) {
  Deno.test(`a task that lands nothing must pass a check set after its self-check: ${change}`, async () => {
    using crew = await Crew.start({ check: "true" });
    await crew.add("a", "--checkout shared");
    await crew.box.ok("selfcheck developer a --note read");
    await crew.box.ok(change);
    await crew.box.exits(1, `review developer a ${PASS}`);
    const { status, attempts, feedback } = await crew.box.task("a");
    assert.deepEqual({ status, attempts }, { status: "doing", attempts: 0 });
    assert.match(feedback, /set since: false/);
  });
}

Deno.test("narrower paths void an approval", async () => {
  using crew = await Crew.start({ check: "true" });
  await crew.approved("a", { "a.txt": "a\n" });
  await crew.box.ok("task set developer a --by user --owns src/**");
  assert.deepEqual((await crew.land()).landed, []);
  assert.equal((await crew.box.task("a")).status, "doing");
});

Deno.test("a launched agent cannot add a task that needs no review", async () => {
  using crew = await Crew.start();
  const stdin = JSON.stringify({ tasks: [{ key: "a", role: "developer", title: "A", review: false }] });
  assert.match(await crew.box.exits(1, "task add developer A --no-review", LAUNCHED), /needs no review/);
  assert.match((await crew.box.run("plan apply -", { ...LAUNCHED, stdin })).stderr, /needs no review/);
  assert.deepEqual((await crew.box.json("task list")).tasks, []);
  await crew.box.ok("task add developer A", LAUNCHED);
});

Deno.test("the CEO cannot change the policy while it is the author of an open task", async () => {
  using crew = await Crew.start({ agents: "ceo,reviewer" });
  await crew.box.ok("task add ceo A");
  await crew.box.ok("policy set --check false --by ceo");
  await crew.box.ok("task next ceo");
  assert.match(await crew.box.exits(1, "policy set --check true --by ceo"), /its own open work/);
});

Deno.test("a numbered name does not make an agent the user", async () => {
  using crew = await Crew.start();
  for (const name of ["user-1", "system-2"]) {
    assert.match((await crew.box.run(`init --agents ${name}`)).stderr, /cannot name an agent/);
  }
});

Deno.test("loop and status say how to free a task whose prerequisite was dropped", async () => {
  using crew = await Crew.start();
  await crew.add("a");
  await crew.add("b", "--deps a");
  await crew.box.ok("task set developer a --status dropped");
  const command = 'teamwork task set developer T-0002 --deps ""';
  assert.deepEqual(await named(crew.box), [command]);
  assert.deepEqual((await crew.box.json("status")).needs.map((need) => need.command), [command]);
});

Deno.test("loop names a task's holder, its missing PR, and start only where an agent can be launched", async () => {
  using crew = await Crew.start({ check: "true", agents: "developer-1,developer-2,reviewer-1" });
  const { box } = crew;
  await box.ok("harness set reviewer command --mode edit --command true");
  await crew.add("a", "--claimed-by developer-2");
  assert.deepEqual(await named(box), ["teamwork task next developer-2"]);
  await box.ok("branch start --agent developer-2 --task a");
  box.commit({ "a.txt": "a\n" });
  await box.ok("selfcheck developer-2 a --note read");
  assert.deepEqual(await named(box), ["teamwork start"]);
  await box.ok("stop-agent reviewer-1");
  assert.deepEqual(await named(box), ["teamwork pr open --agent developer-2 --task developer:T-0001"]);
});

Deno.test("a self-check whose --force is refused claims nothing", async () => {
  using crew = await Crew.start({ check: "true" });
  await crew.add("a");
  await crew.begin("a");
  await crew.box.ok("task reclaim developer a --reason silent");
  assert.match(
    await crew.box.exits(1, "selfcheck developer a --note read --force now", LAUNCHED),
    /cannot use --force/,
  );
  assert.equal((await crew.box.task("a")).status, "todo");
});

Deno.test("loop asks for the self-check of a task that was forced into review", async () => {
  using crew = await Crew.start({ check: "true" });
  await crew.add("a");
  await crew.box.ok("task set developer a --status review --force now");
  assert.match((await named(crew.box))[0], /^teamwork selfcheck developer T-0001 /);
});
