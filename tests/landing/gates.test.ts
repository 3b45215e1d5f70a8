import assert from "node:assert/strict";
import { SYSTEM } from "../../lib/engine/actor.ts";
import { NEW_RUN, RUNS } from "../../lib/engine/run.ts";
import { put } from "../../lib/engine/state.ts";
import { reviewPacket } from "../../lib/workflow/review-packet.ts";
import { Crew, PASS } from "./support.ts";

const SECRET = ["ghp", "Zq8LmN3xT7vB1kR9wY4cD6fH2jP5sA0uE8gI"].join("_");

Deno.test("an empty change, a path that is not owned and a conflict marker each go back", async () => {
  using crew = await Crew.start();
  await crew.add("a", "--owns src");
  assert.match((await crew.work("a", {})).feedback, /changes nothing/);
  assert.match((await crew.work("a", { "src/a": "", 'é "q"\n.txt': "x\n" })).feedback, /changes to: é "q"\n\.txt$/);
  await crew.add("b");
  const files = { ".gitattributes": "b -diff\n", b: "<".repeat(7) + " HEAD\n", "c.md": "Title\n=======\n" };
  assert.match((await crew.work("b", files)).feedback, /markers are committed in: b\. Resolve/);
  assert.deepEqual((await crew.land()).landed, []);
  assert.deepEqual(crew.files, ["README.md"]);
});

Deno.test("a check that cannot run is no pass", async () => {
  using crew = await Crew.start({ check: "no-such-test-runner" });
  await crew.add("a");
  const task = await crew.work("a", { a: "a\n" });
  assert.deepEqual([task.status, task.selfcheck.evidence[0].outcome], ["doing", "unrunnable"]);
});

Deno.test("a secret reaches neither the base, its history, the archive nor the feedback", async () => {
  using crew = await Crew.start({ docs: true });
  const { box } = crew;
  await crew.add("a");
  const { worktree } = await crew.begin("a");
  box.commit({ "a.js": `const token = "${SECRET}";\n` }, "add", worktree);
  const refused = await crew.work("a", { "a.js": "const token = read();\n" });
  assert.match(refused.feedback, /A secret is committed: .* in a\.js/);
  assert.ok(!refused.feedback.includes(SECRET.slice(4, 12)));
  assert.equal((await crew.work("a", {})).status, "review");
  await crew.pass("a", { note: `logged in with ${SECRET}` });
  await crew.land();
  assert.equal(crew.show("a.js"), "const token = read();");
  assert.ok(!box.git("log", "-p", "-m", "main").includes(SECRET));
});

Deno.test("files that the policy copies are never committed", async () => {
  using crew = await Crew.start();
  crew.box.write({ "local.ini": "x\n" });
  await crew.box.ok("policy set --copy local.ini");
  await crew.landed("a", { a: "a\n" });
  assert.deepEqual(crew.files, ["README.md", "a"]);
  await crew.add("b");
  crew.box.commit({ "local.ini": "x\n" }, "add", (await crew.begin("b")).worktree);
  assert.match((await crew.work("b", {})).feedback, /local.ini/);
});

Deno.test("weakened tests land only once a reviewer accepts them, even with --no-review", async () => {
  using crew = await Crew.start({ files: { "tests/a.js": "assert(1);\nassert(2);\n" } });
  const { box } = crew;
  await crew.add("a", "--no-review");
  const task = await crew.work("a", { "tests/a.js": "assert(1);\n", "tests/b.js": "it.only('b');\n" });
  const { flags, text } = await reviewPacket(crew.team, task.ref);
  assert.deepEqual(flags, ["tests/a.js: 1 line removed or altered", "tests/b.js: 1 skip or focus marker added"]);
  assert.match(text, /-assert\(2\)/);
  await crew.land();
  await box.exits(2, "pr merge --pr a --force anyway");
  await box.exits(2, `review developer a ${PASS} --force anyway`);
  assert.deepEqual(crew.files, ["tests/a.js"]);
  await box.ok(`review developer a ${PASS} --accept-protected obsolete`);
  assert.equal(crew.show("tests/a.js"), "assert(1);");
});

Deno.test("a branch that moves, and a task that is closed or reopened, lose their approval", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  const before = crew.tip;
  box.commit({ late: "" }, "late", (await crew.submitted("early", { a: "a\n" })).worktree);
  assert.match(await box.exits(1, `review developer early ${PASS}`), /void/);
  box.commit({ late: "" }, "late", (await crew.approved("moved", { b: "b\n" })).worktree);
  for (const status of ["dropped", "todo"]) {
    await crew.approved(status, { [status]: "x\n" });
    await box.ok(`task set developer ${status} --status ${status}`);
    await box.exits(2, `task set developer ${status} --status review`);
    await box.exits(2, `pr merge --pr ${status}`);
  }
  await box.ok("task set developer moved --status blocked");
  await box.ok("task set developer moved --status review");
  assert.deepEqual((await crew.land()).returned, ["developer:T-0002"]);
  assert.equal((await box.task("moved")).attempts, 0);
  assert.equal(crew.tip, before);
});

Deno.test("a launched reviewer's verdict holds only for what it was shown", async () => {
  using crew = await Crew.start();
  const { box, team } = crew;
  const first = await crew.submitted("a", { a: "1\n" });
  await team.write(SYSTEM, (draft) => {
    const run = { ...NEW_RUN, id: "R-1", agent: "reviewer-1", job: "review", task: first.ref, started: draft.now };
    draft.record({ action: "run.start", target: "R-1" }, put(RUNS, "R-1", { ...run, status: "running" }));
  });
  await box.ok("task set developer a --status doing");
  await crew.work("a", { a: "2\n" });
  await box.exits(2, `review developer a ${PASS}`, { env: { TEAMWORK_AGENT: "reviewer-1" } });
  await box.exits(1, `review developer a ${PASS}`, { env: { TEAMWORK_AGENT: "developer" } });
  await assert.rejects(crew.pass("a", { commit: first.selfcheck.commit }), { code: "stale-verdict" });
  assert.equal((await box.task("a")).verdict, null);
});

Deno.test("the project's hook rejects a commit, and the work is kept", async () => {
  using crew = await Crew.start();
  crew.hook("pre-commit", "! grep -q TODO a || { echo no TODO please; exit 7; }");
  await crew.add("a");
  const task = await crew.work("a", { a: "TODO\n" });
  assert.deepEqual([task.status, task.attempts], ["doing", 1]);
  assert.match(task.feedback, /no TODO please/);
  assert.equal(Deno.readTextFileSync(`${task.worktree}/a`), "TODO\n");
  assert.equal((await crew.work("a", { a: "done\n" })).status, "review");
});

Deno.test("signing is never turned off: a failure keeps the work, and every landed commit is signed", async () => {
  using crew = await Crew.start({ docs: true });
  const { box } = crew;
  const before = crew.tip;
  const signer = (path) => box.git("config", "gpg.program", `${box.root}/${path}`);
  const script = "#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\necho signature\n";
  box.write({ sign: script }, box.root);
  box.git("config", "commit.gpgSign", "true");
  signer("missing");
  await crew.add("a");
  const task = await crew.work("a", { a: "a\n" });
  assert.deepEqual([task.status, task.attempts], ["blocked", 0]);
  assert.ok(task.feedback.includes(task.worktree) && /failed to sign/.test(task.feedback));

  signer("sign");
  await box.ok("task set developer a --status doing");
  await crew.work("a", {});
  signer("missing");
  assert.match(await box.exits(1, `review developer a ${PASS}`), /failed to sign/);
  assert.equal(crew.tip, before);
  signer("sign");
  await box.ok("pr merge --all");
  const commits = box.git("rev-list", `${before}..main`).split("\n");
  assert.equal(commits.filter((commit) => /^gpgsig /m.test(box.git("cat-file", "commit", commit))).length, 3);
});

Deno.test("with --author user, commits are the user's and a trailer names the role", async () => {
  using crew = await Crew.start();
  await crew.box.ok("policy set --author user");
  await crew.landed("a", { a: "a\n" });
  const log = crew.box.git("log", "main^..main", "--format=%ae %ce %(trailers:key=Teamwork-Role,valueonly,separator=)");
  assert.deepEqual(log.split("\n").map((line) => line.replaceAll("user@example.com ", "")), ["Reviewer", "Developer"]);
});

Deno.test("the quick check stands in at self-check only, and a bug's proof is run", async () => {
  using crew = await Crew.start({ check: "test ! -f slow" });
  await crew.box.ok("policy set --quick-check true");
  const { ref } = await crew.approved("a", { slow: "" });
  assert.deepEqual((await crew.land()).returned, [ref]);

  await crew.add("bug", "--bug --check 'sh tests/t.sh'");
  assert.equal((await crew.work("bug", { "tests/t.sh": "true\n", fixed: "" })).status, "doing");
  assert.equal((await crew.work("bug", { "tests/t.sh": "test -f fixed\n" })).status, "review");
});
