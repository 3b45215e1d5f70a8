import assert from "node:assert/strict";
import { exists } from "../../lib/platform/files.ts";
import { eventually } from "../support/sandbox.ts";
import { Crew, PASS } from "./support.ts";

const FILES = { "README.md": "1\n2\n3\n", "mine.txt": "mine\n" };

/** Lands, and asserts that the task stays approved, unblamed, and that the base and the checkout are as they were. */
async function waits(crew, reason) {
  const snapshot = () => [crew.tip, crew.box.git("status", "--porcelain", "--ignored"), crew.box.git("diff", "HEAD")];
  const before = snapshot();
  assert.match((await crew.land()).waiting[0].reason, reason);
  assert.deepEqual(snapshot(), before);
  const { status, attempts } = await crew.box.task("a");
  assert.deepEqual([status, attempts], ["review", 0]);
}

/** A team whose check, the first time that it runs at a landing, does something in the user's checkout. */
async function meddling(script) {
  const crew = await Crew.start({ files: FILES });
  const { box } = crew;
  box.commit({ dropped: "" });
  await crew.approved("a", { "a.txt": "a\n" });
  box.write({ meddle: `#!/bin/sh\nmkdir '${box.root}/once' || exit 0\ncd '${box.project}'\n${script}\n` }, box.root);
  await box.ok(["policy", "set", "--check", `${box.root}/meddle`]);
  return crew;
}

Deno.test("the user's edits, staged files and configuration survive, and files in the way are a wait", async () => {
  using crew = await Crew.start({ files: FILES });
  const { box } = crew;
  await crew.approved("a", { "README.md": "one\n2\n3\n", "new.txt": "theirs\n", "build/out": "theirs\n" });
  box.git("config", "merge.autoStash", "true");
  box.git("config", "branch.main.mergeoptions", "--squash");
  const config = box.read(".git/config");
  box.write({ ".git/info/exclude": "build\n", "build/out": "ignored\n", "mine.txt": "staged\n" });
  box.git("add", "mine.txt");
  box.write({ "mine.txt": "edited\n" });
  await waits(crew, /build\/out/);
  assert.equal(box.read("build/out"), "ignored\n");
  Deno.removeSync(`${box.project}/build`, { recursive: true });

  box.write({ "new.txt": "untracked\n" });
  await waits(crew, /new.txt/);
  Deno.renameSync(`${box.project}/new.txt`, `${box.project}/other.txt`);
  box.write({ "README.md": "1\n2\n" });
  await waits(crew, /README.md/);
  box.write({ "README.md": FILES["README.md"] });

  await box.ok("pr merge --pr a");
  assert.equal(box.git("status", "--porcelain"), "MM mine.txt\n?? other.txt");
  assert.deepEqual([box.read("mine.txt"), box.git("show", ":mine.txt")], ["edited\n", "staged"]);
  assert.deepEqual([crew.show("new.txt"), box.read(".git/config")], ["theirs", config]);
});

Deno.test("a base that moves on during the checks is merged again", async () => {
  using crew = await meddling("echo u > user.txt && git add user.txt && git commit -qm user");
  await crew.land();
  assert.deepEqual(crew.files, ["README.md", "a.txt", "dropped", "mine.txt", "user.txt"]);
});

Deno.test("a commit that the user drops during the checks does not come back", async () => {
  for (const isInBranch of [false, true]) {
    using crew = await meddling("git reset -q --hard HEAD^");
    if (!isInBranch) crew.box.commit({ late: "" });
    await crew.land();
    assert.deepEqual(
      crew.files,
      isInBranch ? ["README.md", "mine.txt"] : ["README.md", "a.txt", "dropped", "mine.txt"],
    );
  }
});

Deno.test("a branch that moves during the checks does not land", async () => {
  using crew = await meddling(
    "b=developer/t-0001-make-a; git update-ref refs/heads/$b $(git commit-tree -p $b -m late $b:)",
  );
  assert.deepEqual((await crew.land()).returned, ["developer:T-0001"]);
  assert.ok(!crew.files.includes("a.txt"));
});

Deno.test("a user who switches branch during the checks keeps that branch as it is", async () => {
  using crew = await meddling("git switch -qc theirs");
  const before = crew.tip;
  await crew.land();
  assert.ok(crew.files.includes("a.txt"));
  assert.equal(crew.box.git("rev-parse", "theirs"), before);
  assert.equal(crew.box.git("status", "--porcelain", "--branch"), "## theirs");
});

Deno.test("a rebase of the base is waited for, and a base in another worktree is moved there", async () => {
  using crew = await Crew.start({ files: FILES });
  const { box } = crew;
  await crew.approved("a", { "a.txt": "a\n" });
  box.commit({ second: "" });
  box.git("-c", "sequence.editor=sed -i.bak s/^pick/edit/", "rebase", "-qi", "HEAD^");
  await waits(crew, /rebase/);
  box.git("rebase", "--abort");
  box.git("switch", "-qc", "theirs");
  box.git("worktree", "add", "-q", `${box.root}/other`, "main");
  await crew.land();
  assert.equal(box.git("-C", `${box.root}/other`, "status", "--porcelain"), "");
  assert.ok(exists(`${box.root}/other/a.txt`) && !exists(`${box.project}/a.txt`));
});

Deno.test("git's locks are left alone, and the same commit lands once they are gone", async () => {
  for (const lock of ["index.lock", "refs/heads/main.lock"]) {
    using crew = await Crew.start({ files: FILES, docs: true });
    const { box } = crew;
    await crew.approved("a", { "a.txt": "a\n" });
    box.write({ [`.git/${lock}`]: "" });
    await waits(crew, /\.lock[^]*a\.txt/);
    await box.exits(2, "task set developer a --status dropped");
    Deno.removeSync(`${box.project}/.git/${lock}`);
    assert.equal((await box.task("a")).status, "done");
    assert.equal(box.git("status", "--porcelain"), "");
    assert.equal(box.git("rev-list", "--count", "--merges", "main"), "1");
  }
});

Deno.test("a hook that vetoes the base's move leaves the checkout as it was", async () => {
  using crew = await Crew.start({ files: FILES });
  await crew.approved("a", { "a.txt": "a\n", "README.md": "new\n" });
  crew.hook("reference-transaction", "! grep -q refs/heads/main");
  await waits(crew, /hook/);
});

Deno.test("the first landing commits set-up's files, and none of the user's words", async () => {
  using crew = await Crew.start({ files: { "AGENTS.md": "# Rules\n" }, docs: true });
  const { box } = crew;
  box.write({ "docs/Team/Plan.md": "my plan\n", "docs/Team/notes.md": "mine\n" });
  await crew.landed("a", { "AGENTS.md": "# Better rules\n", "docs/Team/Design.md": "designed\n" });
  assert.match(crew.show("AGENTS.md"), /^# Better rules\n[^]*BEGIN teamwork/);
  assert.equal(box.read("docs/Team/Design.md"), "designed\n");
  assert.equal(box.git("status", "--porcelain"), "?? docs/Team/Plan.md\n?? docs/Team/notes.md");

  box.write({ "AGENTS.md": box.read("AGENTS.md") + "my rule\n" });
  await crew.landed("b", { b: "b\n" });
  assert.ok(!crew.show("AGENTS.md").includes("my rule") && box.read("AGENTS.md").includes("my rule"));
  assert.equal(crew.show("docs/Team/Archive.md").match(/^## T-/gm).length, 2);
});

Deno.test("notes of the user's in the archive neither block a landing nor get committed", async () => {
  using crew = await Crew.start({ docs: true });
  const { box } = crew;
  box.write({ "docs/Team/Archive.md": box.read("docs/Team/Archive.md") + "\nmy note\n" });
  await crew.landed("a", { a: "a\n" });
  assert.ok(!box.git("log", "-p", "main").includes("my note"));
  assert.match(box.read("docs/Team/Archive.md"), /my note[^]*## T-0001/);
});

Deno.test("a worktree with edits outlives its landing", async () => {
  using crew = await Crew.start();
  const { worktree } = await crew.submitted("a", { a: "a\n" });
  crew.box.write({ "notes.txt": "keep\n" }, worktree);
  assert.match(await crew.box.ok(`review developer a ${PASS}`), /is kept/);
  await crew.landed("b", { b: "b\n" });
  assert.equal(Deno.readTextFileSync(`${worktree}/notes.txt`), "keep\n");
  assert.deepEqual(crew.files, ["README.md", "a", "b"]);
});

Deno.test("no branch of the user's is taken over, and a branch that is gone lands nothing", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  box.git("branch", "developer");
  box.git("branch", "developer-t-0001-make-a");
  const { branch, worktree } = await crew.approved("a", { a: "a\n" });
  assert.equal(branch, "developer-t-0001-make-a-2");
  box.git("-C", worktree, "switch", "-q", "--detach");
  box.git("branch", "-D", branch);
  assert.match(await box.exits(1, "pr merge --pr a"), /is gone. To restore it: git branch/);
  assert.deepEqual(crew.files, ["README.md"]);
});

Deno.test("an interrupted landing blames nobody and leaves the base", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  await crew.approved("a", { a: "a\n" });
  await box.ok(["policy", "set", "--check", `touch '${box.root}/started'; sleep 60`]);
  const stop = new AbortController();
  const landing = crew.land({ signal: stop.signal });
  await eventually(() => exists(`${box.root}/started`));
  stop.abort();
  await assert.rejects(landing, { name: "AbortError" });
  const { status, attempts } = await box.task("a");
  assert.deepEqual([status, attempts, crew.files], ["review", 0, ["README.md"]]);
});
