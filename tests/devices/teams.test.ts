import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";
import { addLocalDevice } from "./support.ts";

async function project(...devices) {
  const box = Sandbox.repository({ "README.md": "# Project\n", "src/a.txt": "a\n", ".gitignore": "*.log\n" });
  box.out = box.root;
  for (const name of devices) await addLocalDevice(box, name);
  box.add = (name, command, ...options) =>
    box.ok([
      "teams",
      "add",
      "t",
      "command",
      "Work",
      "--name",
      name,
      "--mode",
      "edit",
      "--command",
      command,
      ...options,
    ]);
  return box;
}

Deno.test("a pool of one takes the whole team but for a pin, and status shows where each ran", async () => {
  using box = await project("one", "two");
  await box.ok("teams create t --devices one --enable-worktrees");
  await box.add("pooled", "echo $DEVICE > where.txt");
  await box.add("pinned", "echo $DEVICE > where.txt", "--device", "two");
  await box.ok("teams start t --watch");
  assert.deepEqual(["pooled", "pinned"].map((name) => box.git("show", `agents/${name}:where.txt`)), ["one", "two"]);
  assert.match(await box.ok("teams status t"), /pooled.*on one.*pinned.*on two/s);
});

Deno.test("a shared checkout goes as it is but for its secrets, and only its files change", async () => {
  using box = await project("one");
  box.write({ "README.md": "staged\n", "src/new.txt": "untracked\n", ".env": "KEY=1", "mine.log": "ignored" });
  box.git("add", "README.md");
  await box.ok("teams create t");
  await box.ok("policy set --copy .env");
  await box.add(
    "mate",
    "git status --porcelain --ignored > ../../saw; mv ../../saw .; echo b >> a.txt",
    "--device",
    "one",
    "--cwd",
    "src",
  );
  const head = box.git("rev-parse", "HEAD");
  await box.ok("teams start t --watch");
  assert.equal(box.read("src/saw"), "M  README.md\n?? src/new.txt\n");
  assert.equal(box.git("status", "--porcelain"), "M  README.md\n M src/a.txt\n?? .env\n?? src/new.txt\n?? src/saw");
  assert.deepEqual([box.read("src/a.txt"), box.git("rev-parse", "HEAD")], ["a\nb\n", head]);
});

Deno.test("an ignored file of the user's is never overwritten from a device", async () => {
  using box = await project("one");
  box.write({ "mine.log": "mine" });
  await box.ok("teams create t");
  await box.add("mate", "echo theirs > mine.log; git add -f mine.log", "--device", "one");
  await box.exits(1, "teams start t --watch");
  assert.equal(box.read("mine.log"), "mine");
  assert.match(await box.ok("teams logs t mate"), /would overwrite mine\.log/);
});

Deno.test("a folder in another repository, a shallow one, goes to a device and back", async () => {
  using box = await project("one");
  box.commit({ "second.txt": "2\n" });
  box.git("clone", "-q", "--depth=1", `file://${box.project}`, `${box.root}/other`);
  box.git("-C", `${box.root}/other`, "remote", "remove", "origin");
  box.commit({ "third.txt": "3\n" }, "third", `${box.root}/other`);
  await box.ok("teams create t");
  await box.add("mate", "git rev-list --count HEAD > count.txt", "--device", "one", "--cwd", `${box.root}/other`);
  await box.ok("teams start t --watch");
  assert.equal(Deno.readTextFileSync(`${box.root}/other/count.txt`), "2\n");
});

Deno.test("a pool's harness is looked for on its device, and a mistyped device is refused at once", async () => {
  using box = await project("one");
  await box.ok("teams create t --devices one");
  await box.ok("teams add t codex Work --name mate");
  assert.match(await box.exits(1, "teams start t --watch"), /`codex` is not on PATH on one/);
  assert.equal((await box.json("harness set all codex --mode edit --device won")).error.code, "unknown-device");
});

Deno.test("a pooled agent is sent a message although this machine lacks its harness", async () => {
  using box = await project("gone", "one");
  await box.ok("teams create t --devices gone,one");
  await box.ok("devices remove gone");
  await box.ok("teams add t codex Work --name mate");
  await box.ok("stop-agent mate");
  assert.match(await box.ok("send mate Hello"), /to mate: stored/);
  await box.ok("shutdown");
});
