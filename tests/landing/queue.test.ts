import assert from "node:assert/strict";
import { conflictingBranches } from "../../lib/workflow/branch-conflicts.ts";
import { reviewPacket } from "../../lib/workflow/review-packet.ts";
import { Crew, PASS } from "./support.ts";

Deno.test("a batch is checked once, and a red one is bisected down to its culprit", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  for (const key of ["a", "b", "bad", "c", "d"]) await crew.approved(key, { [key]: "x\n" });
  await box.ok(["policy", "set", "--check", `echo >> '${box.root}/runs'; test ! -f bad || { echo broken; false; }`]);
  const runs = () => Deno.readTextFileSync(`${box.root}/runs`).length;
  const { landed, returned } = await crew.land();
  assert.deepEqual([landed.length, returned, runs()], [4, ["developer:T-0003"], 4]);
  assert.deepEqual(crew.files, ["README.md", "a", "b", "c", "d"]);
  const bad = await box.task("bad");
  assert.deepEqual([bad.status, bad.attempts, bad.feedback.endsWith("broken")], ["doing", 1, true]);
});

Deno.test("two changes that pass alone and fail together never both land, even from two landers", async () => {
  using crew = await Crew.start({ check: "test ! -f a || test ! -f b" });
  await crew.submitted("a", { a: "a\n" });
  await crew.submitted("b", { b: "b\n" });
  const results = await Promise.all(["a", "b"].map((key) => crew.box.run(`review developer ${key} ${PASS}`)));
  assert.deepEqual(results.map(({ code }) => code).sort(), [0, 1]);
  assert.equal(crew.files.length, 2);
});

Deno.test("a conflict goes back at no cost, and its resolution is checked and reviewed again", async () => {
  using crew = await Crew.start();
  const a = await crew.approved("a", { "README.md": "# Project\nA\n" });
  const b = await crew.approved("b", { "README.md": "# Project\nB\n" });
  assert.deepEqual(await conflictingBranches(crew.team), [{ tasks: [a.ref, b.ref], files: ["README.md"] }]);
  assert.deepEqual((await crew.land()).returned, [b.ref]);
  const returned = await crew.begin("b");
  assert.deepEqual([returned.attempts, returned.verdict], [0, null]);
  assert.match(returned.feedback, /README.md/);
  assert.match(Deno.readTextFileSync(`${b.worktree}/README.md`), /<{7} HEAD\nB\n={7}\nA/);
  assert.match((await crew.work("b", {})).feedback, /markers/);
  await crew.work("b", { "README.md": "# Project\nA\nB\n" });
  await crew.land();
  assert.equal(crew.show("README.md"), "# Project\nA");
  await crew.pass("b");
  await crew.land();
  assert.equal(crew.show("README.md"), "# Project\nA\nB");
});

Deno.test("a red base pauses landing and blames nobody, until a change mends it", async () => {
  using crew = await Crew.start({ check: "grep -q Project README.md" });
  const { box } = crew;
  await crew.approved("a", { a: "a\n" });
  await crew.approved("b", { b: "b\n" });
  const broken = box.commit({ "README.md": "broken\n" });
  assert.match(await box.exits(1, "pr merge --all"), /red on main itself/);
  const tasks = await Promise.all(["a", "b"].map((key) => box.task(key)));
  assert.deepEqual([crew.tip, ...tasks.map((task) => task.status + task.attempts)], [broken, "review0", "review0"]);
  await crew.approved("mend", { "README.md": "Project\n" });
  await crew.approved("same", { "README.md": "Project again\n" });
  assert.equal((await crew.land()).landed.length, 3);
});

Deno.test("a dependant starts on its prerequisite's branch, lands after it, and follows its rework", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  await crew.add("a");
  await crew.add("b", "--deps a@review --owns b");
  await box.exits(1, "branch start --agent developer --task b");
  await crew.work("a", { a: "1\n" });
  const b = await crew.work("b", { b: "b\n" });
  assert.equal(box.git("show", `${b.branch}:a`), "1");
  assert.doesNotMatch((await reviewPacket(crew.team, b.ref)).text, /a\/a b\/a/);
  assert.match(await box.exits(1, `review developer b ${PASS}`), /only after developer:T-0001/);

  await crew.pass("a", { result: "fail" });
  await crew.work("a", { a: "2\n" });
  await crew.pass("a");
  assert.deepEqual((await crew.land()).returned, [b.ref]);
  assert.deepEqual(crew.files, ["README.md", "a"]);
  assert.equal((await crew.work("b", {})).attempts, 0);
  assert.equal(box.git("show", `${b.branch}:a`), "2");
  await box.ok(`review developer b ${PASS}`);

  await crew.submitted("c", { c: "c\n" });
  await crew.submitted("d", { d: "d\n" });
  await crew.approved("e", { e: "e\n" }, "--deps c@review,d@started --owns e --priority P0");
  await Promise.all([crew.pass("c"), crew.pass("d")]);
  assert.deepEqual((await crew.land()).landed.map((ref) => ref.at(-1)), ["3", "4", "5"]);
});

Deno.test("work that was rejected cannot ride in on a dependant", async () => {
  using crew = await Crew.start();
  await crew.submitted("a", { a: "a\n" });
  await crew.approved("b", { b: "b\n" }, "--deps a@review");
  await crew.box.ok("task set developer a --status dropped");
  assert.match((await crew.land()).waiting[0].reason, /dropped/);
  await crew.box.ok("task set developer b --deps ''");
  await crew.land();
  assert.deepEqual(crew.files, ["README.md"]);
  assert.match((await reviewPacket(crew.team, (await crew.work("b", {})).ref)).text, /a\/a b\/a/);
});

Deno.test("a task that lands nothing stays on its branch until the user passes it", async () => {
  using crew = await Crew.start();
  const { box, team } = crew;
  const { addTask } = await import("../../lib/engine/task-add.ts");
  await team.write({}, (draft) => addTask(draft, { role: "developer", title: "a", land: false, review: false }));
  assert.equal((await crew.work("a", { a: "a\n" })).status, "done");
  await crew.land();
  await box.exits(2, `review developer a ${PASS}`);
  assert.deepEqual(crew.files, ["README.md"]);
  await box.ok("review developer a --by user --result pass --evidence read");
  assert.deepEqual([crew.files, crew.branches], [["README.md", "a"], ["main"]]);
});

Deno.test("a revert is checked, names dependants, and drops or reopens its task", async () => {
  using crew = await Crew.start({ check: "test ! -f b || test -f a" });
  const { box } = crew;
  await crew.landed("a", { a: "a\n" });
  await crew.landed("b", { b: "b\n" }, "--deps a");
  box.commit({ user: "u\n" });
  const before = crew.tip;
  await box.exits(1, "revert a --by developer");
  assert.match(await box.exits(1, "revert a"), /red[^]*built on it: developer:T-0002/);
  assert.deepEqual([crew.tip, crew.branches, (await box.task("a")).status], [before, ["main"], "done"]);

  await box.ok("revert b");
  await box.ok("revert a --reopen --reason 'too slow'");
  await box.exits(2, "revert a");
  assert.deepEqual(crew.files, ["README.md", "user"]);
  const [a, b] = [await box.task("a"), await box.task("b")];
  assert.deepEqual([a.status, a.branch, a.feedback.endsWith("too slow"), b.status], ["todo", null, true, "dropped"]);
  await crew.work("a", { a: "a\n" });
  await box.ok(`review developer a ${PASS}`);
  box.commit({ a: "changed\n" });
  assert.match(await box.exits(1, "revert a"), /later changes to a conflict/);
});
