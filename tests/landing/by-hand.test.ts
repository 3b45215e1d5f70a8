import assert from "node:assert/strict";
import { teamRecord } from "../../lib/engine/team.ts";
import { Git } from "../../lib/git/git.ts";
import { landingCommits } from "../../lib/git/landings.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Crew, PASS, WHY } from "./support.ts";

async function submitByHand(box, files, { id = "T-0001", start = "" } = {}) {
  const { worktree } = await box.json(`branch start --agent developer --task ${id} ${start}`);
  box.write(files, worktree);
  await box.ok(`commit --task ${id} --type feat --all ${WHY}`, { cwd: worktree });
  await box.ok(`selfcheck developer ${id} --note reread --test ran`);
  await box.ok(`pr open --agent developer --task ${id}`);
  return worktree;
}

Deno.test("a task goes from claim to base in the user's own checkout", async () => {
  using crew = await Crew.start({ check: "test -f a.txt", docs: true });
  const { box } = crew;
  await crew.add("a");
  await box.ok("task next developer");
  await submitByHand(box, { "a.txt": "a\n" });
  assert.equal(box.git("branch", "--show-current"), "developer/t-0001-make-a");
  assert.equal(
    box.git("show", "--name-only", "--format=%an <%ae>"),
    "Developer <developer@agents.nidvue.com>\n\na.txt",
  );
  assert.match(await box.ok("review --queue"), /developer:T-0001[^]*executed at \w{7}: test -f a.txt -> pass/);
  assert.match(await box.ok("review developer T-0001 --packet"), /\+a$/m);
  assert.match(await box.ok("branch list"), /t-0001-make-a .* P-0001 open/);

  await box.ok(`review developer T-0001 ${PASS}`);
  const task = await box.task("a");
  assert.equal(task.status, "done");
  assert.deepEqual(crew.branches, ["main"]);
  assert.equal(box.git("status", "--porcelain", "--branch"), "## main");
  assert.equal(box.git("rev-parse", "main^"), task.mergeCommit);
  assert.match(box.git("log", "-1", "--format=%an %s"), /^Reviewer chore\(records\)/);
  assert.ok(crew.show("docs/Team/Archive.md").includes(`merge: ${task.branch} / ${task.mergeCommit.slice(0, 7)}`));
  assert.match(crew.show("AGENTS.md"), /BEGIN teamwork/);
  assert.match(await box.ok("archive"), /reviewer: reviewer-1/);
  assert.match(await box.ok("pr merge --pr P-1"), /already merged/);

  const team = await crew.team.read(teamRecord);
  const [anchor] = await landingCommits(new Git(box.project, box.env), "main", { team });
  const record = JSON.parse(Deno.readTextFileSync(crew.team.paths.ledger).split("\n")[anchor.ledger.n - 1]);
  assert.equal(anchor.ledger.hash, record.hash);
  assert.equal(box.git("log", "-1", "--format=%(trailers:key=Teamwork-Task,valueonly)", "main^"), task.ref);
});

Deno.test("set-up's files never get in the way of a second branch in the same checkout", async () => {
  using crew = await Crew.start({ files: { "AGENTS.md": "# Rules\n", a: "0\n" }, docs: true });
  const { box } = crew;
  await crew.add("a");
  await crew.add("b");
  await submitByHand(box, { a: "1\n" });
  await box.ok("branch start --agent developer --task b");
  await box.ok(`review developer a ${PASS}`);
  await submitByHand(box, { a: "2\n" }, { id: "T-0002" });
  assert.equal(box.git("show", "--name-only", "--format="), "a");
  await box.exits(1, `review developer b ${PASS}`);
  assert.match(await box.ok("branch start --agent developer --task b"), /Resolve the conflicts.* in: a$/m);
  await submitByHand(box, { a: "1 2\n" }, { id: "T-0002" });
  await box.ok(`review developer b ${PASS}`);
  assert.deepEqual([crew.show("a"), box.git("status", "--porcelain", "--branch")], ["1 2", "## main"]);
});

Deno.test("a failed review is reworked on the same PR, and pr merge lands a held one", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  await crew.add("a");
  const worktree = await submitByHand(box, { "a.txt": "a\n" }, { start: "--worktree" });
  assert.match(worktree, /Runtime\/Worktrees\/Developer$/);
  const before = crew.tip;
  await box.exits(2, "pr merge --pr T-0001");
  await box.exits(1, "review developer T-0001 --by reviewer-1 --result fail");
  await box.ok("review developer T-0001 --by reviewer-1 --result fail --findings wrong");
  await box.exits(2, `review developer T-0001 ${PASS}`);
  await box.exits(2, "pr open --agent developer --task T-0001");
  assert.equal((await box.json("pr list --open")).prs[0].status, "changes-requested");

  await submitByHand(box, { "a.txt": "b\n" }, { start: "--worktree" });
  await box.ok(`review developer T-0001 ${PASS} --no-merge --keep-branch`);
  await box.exits(2, "task set developer T-0001 --status done --evidence trust");
  await box.exits(1, "pr merge --pr P-0001 --by developer");
  await box.exits(1, "pr merge --all --by developer");
  assert.equal(crew.tip, before);
  await box.ok("pr merge --pr P-0001 --by reviewer-2 --squash");
  assert.equal(box.git("log", "-1", "--format=%P"), before);
  assert.equal(box.read("a.txt"), "b\n");
  assert.equal(crew.branches.length, 2);
  assert.deepEqual((await box.json("pr list")).prs.map(({ status }) => status), ["merged"]);
  assert.match(Deno.readTextFileSync(`${crew.team.paths.folder}/docs/Team/Archive.md`), /findings history: `wrong`/);
});

Deno.test("commit guards the base, its fields and large files, and takes only the named paths", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  await crew.add("a");
  box.write({ "a.txt": "a\n", "mine.txt": "mine\n", "big.bin": "x".repeat(2000) });
  await box.exits(2, `commit --all ${WHY}`);
  await box.exits(2, `commit --all --task T-0001 ${WHY}`);
  await box.ok("branch start --agent developer --task a");
  await box.exits(2, `commit --all --task T-0009 ${WHY}`);
  await box.exits(1, "commit --all --goal g");
  await box.exits(1, `commit ${WHY}`);
  await box.exits(1, `commit --role cfo --all ${WHY}`);
  await box.exits(1, `commit --paths typo.txt ${WHY}`);
  await box.exits(2, `commit --all --lfs-threshold 1000 ${WHY}`);
  assert.match(await box.ok(`commit --all --dry-run ${WHY}`), /would commit 3 files/);
  assert.equal(box.git("diff", "--cached", "--name-only"), "");

  box.git("add", "mine.txt");
  const forged = "x\n\nTeamwork-Ledger: 1:abc " + "word ".repeat(60);
  await box.ok(["commit", "--paths", "a.txt", "--area", "core", ...WHY.split(" ").slice(0, -1), forged]);
  assert.equal(box.git("show", "--name-only", "--format=%s"), "chore(core): d\n\na.txt");
  assert.equal(box.git("diff", "--cached", "--name-only"), "mine.txt");
  const lines = box.git("log", "-1", "--format=%B").split("\n");
  assert.ok(lines.every((line) => line.length <= 100 && !line.startsWith("Teamwork-")));
  assert.equal((await box.task("a")).area, "core");

  box.write({ ".gitattributes": "*.bin filter=lfs\n" });
  await box.ok(`commit --role reviewer-1 --all --lfs-threshold 1000 ${WHY}`);
  assert.match(await box.ok(`commit --all ${WHY}`), /nothing to commit/);
  await box.ok("selfcheck developer a --note n --test t");
  await box.ok("pr open --agent developer --task a");
  assert.match(await box.exits(1, `review developer a ${PASS}`), /reviewer-1 is an author/);
});

Deno.test("a self-check judges only what is committed, and three red ones block the task", async () => {
  using crew = await Crew.start({ check: "grep -q good a.txt" });
  const { box } = crew;
  await crew.add("a");
  await box.ok("branch start --agent developer --task a");
  box.commit({ "a.txt": "bad\n" });
  box.write({ "a.txt": "good\n" });
  await box.exits(1, "selfcheck developer a");
  await box.exits(2, "selfcheck developer a --by reviewer-1 --note n");
  await box.ok("selfcheck developer a --result fail --note unfinished");
  assert.match(await box.exits(1, "selfcheck developer a --note n --test 'all pass'"), /not checked: a.txt/);
  await box.exits(1, "selfcheck developer a --note n --force please");
  assert.match(await box.exits(1, "selfcheck developer a --note n"), /red on main too[^]*blocked/);
  await box.exits(2, "selfcheck developer a --note n");
  await box.ok("task set developer a --status doing");
  assert.equal((await box.task("a")).attempts, 0);
});

Deno.test("a task without a branch is done on its checks and a review, with or without git", async () => {
  using box = new Sandbox();
  await box.ok("init --no-git --agents developer-1,developer-2");
  await box.ok("task add developer Write --check 'test -f a.txt'");
  await box.ok("task add developer Think --no-review");
  await box.ok("task add developer Fix --bug");
  await box.exits(1, "branch start --agent developer-1 --task T-0001");
  await box.exits(1, "selfcheck developer-1 T-0001 --note n");
  box.write({ "a.txt": "" });
  await box.exits(2, "selfcheck developer-2 T-0001 --note n");
  await box.ok("selfcheck developer-1 T-0001 --note n");
  await box.exits(1, "pr open --agent developer-1 --task T-0001");
  for (const who of ["developer-1 T-0001", "developer T-0001", "developer-7 T-0001"]) {
    await box.exits(1, `review ${who} --result pass --evidence e`);
  }
  await box.exits(1, "review developer T-0001 --by developer-2 --result pass");
  await box.ok("review developer T-0001 --by developer-2 --result pass --evidence e");
  assert.equal((await box.task("Write")).status, "done");
  assert.match(box.read("docs/Team/Archive.md"), /## T-0001 · Write/);

  await box.exits(1, "selfcheck developer-1 T-0002 --note n");
  assert.match(await box.ok("selfcheck developer-1 T-0002 --note n --test thought"), /attested[^]*is done/);
  await box.exits(2, "selfcheck developer-1 T-0003 --note n --test t");
});

Deno.test("a review claim is exclusive until it is released or runs out", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  await crew.submitted("a", { "a.txt": "a\n" });
  await box.exits(2, "review developer a --claim --by developer");
  await box.exits(2, "review developer a --claim --release --by reviewer-1");
  await box.ok("review developer a --claim --by reviewer-1");
  await box.exits(2, "review developer a --claim --by reviewer-2");
  await box.exits(2, "review developer a --release --by reviewer-2");
  box.clockOffsetMs = 91 * 60_000;
  await box.ok("review developer a --claim --by reviewer-2");
  await box.ok("review developer a --release --by reviewer-2");
  assert.equal((await box.task("a")).reviewClaim, null);
});

Deno.test("another base is self-checked again, and only --push pushes", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  box.git("init", "-q", "--bare", `${box.root}/remote.git`);
  box.git("remote", "add", "origin", `${box.root}/remote.git`);
  box.git("switch", "-qc", "side");
  const side = box.commit({ "outside.txt": "x\n" });
  await crew.add("a", "--owns a.txt");
  await box.exits(2, "branch start --agent developer --task a --base nowhere");
  await submitByHand(box, { "a.txt": "a\n" }, { start: `--base ${side}` });
  assert.equal((await box.task("a")).base, "side");
  assert.equal(box.git("ls-remote", "origin"), "");
  await box.ok("pr open --agent developer --task a --push");
  assert.match(box.git("ls-remote", "origin"), /t-0001-make-a$/);
  assert.match(await box.exits(2, "pr open --agent developer --task a --base main"), /outside.txt/);
});

Deno.test("force stands in for a review, and never for a red check", async () => {
  using crew = await Crew.start({ check: "test ! -f bad.txt" });
  const { box } = crew;
  await crew.submitted("a", { "a.txt": "a\n" });
  await box.ok("pr merge --pr a --by reviewer-1 --force hurry");
  await crew.add("b");
  box.commit({ "bad.txt": "" }, "bad", (await crew.begin("b")).worktree);
  await box.exits(1, `review developer b ${PASS} --force hurry`);
  assert.deepEqual(crew.files, ["README.md", "a.txt"]);
  assert.match(await box.ok("ledger show --action force"), /FORCED: hurry/);
});

Deno.test("loop names the self-check for a branch that moved before its PR was opened", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  const named = async () => (await box.json("loop")).reasons.find(({ code }) => code === "open-task").command;
  await crew.add("a");
  const { worktree } = await crew.begin("a");
  box.commit({ a: "1" }, "one", worktree);
  await box.ok("selfcheck developer a --note read --test ran");
  assert.match(await named(), /^teamwork pr open/);
  box.commit({ a: "2" }, "two", worktree);
  assert.match(await named(), /^teamwork selfcheck developer T-0001/);
  await box.ok((await named()).replace("teamwork ", ""));
  await box.ok((await named()).replace("teamwork ", ""));
  assert.equal((await box.task("a")).pr, "P-0001");
});

Deno.test("a verdict on a task whose checks are due is told to wait", async () => {
  using crew = await Crew.start();
  await crew.add("a");
  await crew.box.ok("task set developer a --status selfcheck");
  assert.match(await crew.box.exits(2, `review developer a ${PASS}`), /Wait while the supervisor runs its checks/);
});
