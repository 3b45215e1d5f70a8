import assert from "node:assert/strict";
import { createBranch } from "../../lib/git/branches.ts";
import { commitWork } from "../../lib/workflow/commit-work.ts";
import { submit } from "../../lib/workflow/submit.ts";
import { gitOf } from "../../lib/workflow/team-git.ts";
import { Crew } from "./support.ts";

const standing = ({ status, attempts }) => [status, attempts];

for (const folder of [".husky/_", ".git/hooks", "../shared-hooks"]) {
  Deno.test(`untracked hooks in a relative ${folder} run on an agent's commit`, async () => {
    using crew = await Crew.start();
    crew.box.write({ [`${folder}/pre-commit`]: "#!/bin/sh\ntest ! -f bad || { echo no bad; exit 1; }\n" });
    crew.box.git("config", "core.hooksPath", folder);
    await crew.add("a");
    assert.match((await crew.work("a", { bad: "" })).feedback, /rejected the commit:\nno bad/);
    await crew.landed("b", { good: "" });
    assert.deepEqual(crew.files, ["README.md", "good"]);
  });
}

Deno.test("a hook that lacks its tool names --setup, which then reaches the worktree that holds the work", async () => {
  using crew = await Crew.start();
  crew.hook("pre-commit", "tools/lint");
  await crew.add("a");
  assert.match((await crew.work("a", { a: "work" })).feedback, /policy set --setup/);
  crew.box.write({ draft: "untracked work" }, (await crew.box.task("a")).worktree);
  const setup = `echo >> '${crew.box.root}/setups'; mkdir tools; echo true > tools/lint; chmod +x tools/lint`;
  await crew.box.ok(["policy", "set", "--setup", setup]);
  await crew.begin("a");
  assert.equal((await crew.work("a", {})).status, "review");
  await crew.pass("a");
  await crew.land();
  assert.deepEqual(crew.files, ["README.md", "a", "draft"]);
  assert.equal(Deno.readTextFileSync(`${crew.box.root}/setups`), "\n");
});

Deno.test("files in a repository of their own are never taken for landed", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  for (const key of ["left", "linked"]) {
    await crew.add(key);
    const { worktree } = await crew.begin(key);
    box.git("init", "-q", `${worktree}/app`);
    box.commit({ "main.js": "code" }, "scaffold", `${worktree}/app`);
    if (key === "linked") box.git("-C", worktree, "add", "app");
  }
  assert.match((await crew.work("linked", { a: "" })).feedback, /Only a link.*: app\./);
  const { feedback, worktree } = await crew.work("left", { a: "" });
  assert.match(feedback, /Remove: app\/\.git/);
  Deno.removeSync(`${worktree}/app/.git`, { recursive: true });
  await crew.work("left", {});
  await crew.pass("left");
  await crew.land();
  assert.equal(crew.show("app/main.js"), "code");
});

Deno.test("edits and unshared commits in a submodule go back, and a shared commit lands", async () => {
  using crew = await Crew.start({ check: "test -f lib/v" });
  const { box } = crew;
  const origin = `${box.root}/lib`;
  box.git("init", "-q", origin);
  box.commit({ v: "1" }, "one", origin);
  box.git("config", "--global", "protocol.file.allow", "always");
  box.git("submodule", "--quiet", "add", origin, "lib");
  box.git("commit", "-qm", "submodule");
  await crew.add("a");
  const { feedback, worktree } = await crew.work("a", { a: "", "lib/v": "2" });
  assert.match(feedback, /submodule lib has uncommitted edits: v/);
  const commit = box.commit({ v: "2" }, "two", `${worktree}/lib`);
  assert.match((await crew.work("a", {})).feedback, /submodule lib is at \w+, which its remote does not have/);
  box.git("-C", `${worktree}/lib`, "push", "-q", "origin", "HEAD:refs/heads/two");
  await crew.work("a", {});
  await crew.pass("a");
  await crew.land();
  assert.equal(box.git("rev-parse", "main:lib"), commit);
});

Deno.test("work on a branch of the agent's own making is taken, and unrelated history is not", async () => {
  using crew = await Crew.start();
  const who = { by: "developer" };
  const [ref, other] = [await crew.add("a"), await crew.add("b")];
  const { worktree } = await crew.begin("a");
  crew.box.git("-C", worktree, "switch", "-qc", "feature");
  crew.box.commit({ committed: "" }, "mine", worktree);
  crew.box.write({ left: "" }, worktree);
  await commitWork(crew.team, who, ref);
  await submit(crew.team, who, ref, { note: "done" });
  await crew.pass("a");
  await crew.land();
  assert.deepEqual(crew.files, ["README.md", "committed", "left"]);
  crew.box.git("-C", (await crew.begin("b")).worktree, "switch", "-q", "--detach", "feature");
  assert.match((await commitWork(crew.team, who, other)).feedback, /no longer on the branch/);
});

Deno.test("a commit that the user drops while an agent works comes back neither as files nor as history", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  const dropped = box.commit({ mistake: "1\n" });
  for (const key of ["apart", "entangled"]) await crew.add(key), await crew.begin(key);
  box.git("reset", "-q", "--hard", "HEAD~");
  assert.deepEqual(standing(await crew.work("apart", { a: "" })), ["doing", 0]);
  assert.deepEqual(standing(await crew.work("apart", {})), ["review", 0]);
  await crew.pass("apart");
  await crew.land();
  assert.deepEqual(crew.files, ["README.md", "a"]);
  assert.ok(!box.git("rev-list", "main").includes(dropped));

  await crew.work("entangled", { mistake: "2\n" });
  const task = await crew.work("entangled", {});
  assert.deepEqual(standing(task), ["doing", 1]);
  assert.match(task.feedback, new RegExp(`git rebase --onto main ${dropped.slice(0, 12)}$`));
  assert.equal(box.git("-C", task.worktree, "status", "--short", "--branch"), `## ${task.branch}`);
  assert.equal(box.git("show", `${task.branch}:mistake`), "2");
});

Deno.test("a repeated request finds the branch that it made, and no other request does", async () => {
  using crew = await Crew.start();
  const create = (purpose) => createBranch(gitOf(crew.team), "topic", "refs/heads/main", purpose);
  const names = [await create("one"), await create("two"), await create("two"), await create("one"), await create()];
  assert.deepEqual(names, ["topic", "topic-2", "topic-2", "topic", "topic-3"]);
});

Deno.test("a launched agent cannot give a branch to a task that was meant to land nothing", async () => {
  using crew = await Crew.start();
  await crew.add("a", "--checkout shared --no-review");
  const { code } = await crew.box.run("branch start --agent developer --task a --worktree", {
    env: { TEAMWORK_AGENT: "developer" },
  });
  assert.deepEqual([code === 0, crew.branches], [false, ["main"]]);
});

Deno.test("whoever has skipped a step by hand is told which", async () => {
  using crew = await Crew.start({ check: "true" });
  await crew.add("a");
  await crew.box.ok("task next developer");
  assert.match(await crew.box.exits(3, "task next developer"), /holds developer:T-0001.*branch start/);
  assert.match(await crew.box.ok("selfcheck developer a --note read"), /nothing will land.*branch start/);
});
