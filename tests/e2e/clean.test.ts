import assert from "node:assert/strict";
import { acquireWorktree, withCheckout } from "../../lib/checks/worktree-pool.ts";
import { exists } from "../../lib/platform/files.ts";
import { project } from "../checks/support.ts";

const DAY_MS = 86_400_000;

Deno.test("clean removes the team's leftovers, and never a tracked file or one that a link leads to", async () => {
  using box = await project({ "mine.tmp": "x" });
  const { folder } = (await box.team()).paths;
  const names = ["Dev/Scratch/a.log", "Dev/Scratch/notes.md", "Dev/Scratch/tracked.bak", "Dev/b.tmp", "Evidence/c.log"];
  box.write(Object.fromEntries(names.map((name) => [name, "x"])), folder);
  box.git("add", "--force", `${folder}/Dev/Scratch/tracked.bak`);
  Deno.symlinkSync(box.project, `${folder}/Dev/Scratch/link`);
  const left = () => names.filter((name) => exists(`${folder}/${name}`));
  assert.match(await box.ok("clean --dry-run"), /would remove 2 files/);
  assert.deepEqual(left(), names);
  await box.ok("clean --limit 1");
  assert.deepEqual(left(), names.slice(1));
  await box.ok("clean --all");
  assert.deepEqual(left(), ["Dev/Scratch/tracked.bak", "Evidence/c.log"]);
  assert.equal(box.read("mine.tmp"), "x");
});

Deno.test("age alone removes no worktree", async () => {
  using box = await project({ "app.txt": "one", ".gitignore": "cache/\n" });
  const team = await box.team();
  const cases = {
    empty: [null, () => {}],
    edited: [/uncommitted edits/, (path) => box.write({ "app.txt": "two" }, path)],
    untracked: [/untracked files/, (path) => box.write({ "new.txt": "x" }, path)],
    ignored: [/ignored files/, (path) => box.write({ "cache/x": "x" }, path)],
    unlanded: [/not landed/, (path) => box.commit({ "a.txt": "x" }, "work", path)],
    detached: [/no branch has/, (path) => (box.git("-C", path, "switch", "-qd"), box.commit({ b: "x" }, "work", path))],
    locked: [/locked/, (path) => box.git("worktree", "lock", path)],
  };
  const expected = new Map();
  for (const [branch, [kept, arrange]] of Object.entries(cases)) {
    const path = await acquireWorktree(team, { branch, startPoint: "main" });
    arrange(path);
    expected.set(path, kept);
  }
  await box.ok("task add developer Work");
  await box.ok("branch start --agent developer --task T-0001 --worktree");
  expected.set((await box.task("T-0001")).worktree, /developer:T-0001 is doing/);
  box.git("worktree", "add", "-q", `${box.root}/theirs`);
  const count = () => box.git("worktree", "list").split("\n").length;

  await box.ok("clean");
  box.clockOffsetMs = DAY_MS;
  await box.ok("clean --no-worktrees");
  assert.equal(count(), expected.size + 2);
  const { worktrees } = await withCheckout(team, "main", (path) => (expected.set(path, /in use/), box.json("clean")));
  assert.equal(worktrees.length, expected.size);
  for (const { path, kept } of worktrees) {
    assert.equal(exists(path), expected.get(path) !== null, path);
    if (expected.get(path)) assert.match(kept, expected.get(path));
  }
  assert.ok(exists(`${box.root}/theirs/app.txt`));
});
