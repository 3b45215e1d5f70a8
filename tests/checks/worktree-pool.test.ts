import assert from "node:assert/strict";
import { providedIn } from "../../lib/checks/provisions.ts";
import { acquireWorktree, releaseWorktree, withCheckout } from "../../lib/checks/worktree-pool.ts";
import { ownWorktrees, removeWorktree } from "../../lib/checks/worktree-remove.ts";
import { exists, readText } from "../../lib/platform/files.ts";
import { filesUnder } from "../support/files.ts";
import { counter, project } from "./support.ts";

const acquire = async (box, branch, more) => acquireWorktree(await box.team(), { branch, startPoint: "main", ...more });

function addSubmodule(box) {
  const library = `${box.root}/library`;
  box.git("init", "-q", "-b", "main", library);
  box.commit({ "lib.txt": "pushed\n" }, "first", library);
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "vendor/lib");
  box.git("commit", "-qm", "add the library");
}

Deno.test("a worktree is outside the project, and is reused without what its last user left", async () => {
  using box = await project({ ".gitignore": "build/\n" });
  const path = await acquire(box, "one");
  assert.ok(!path.startsWith(box.project));
  assert.equal(await acquire(box, "one"), path);
  box.commit({ "one.txt": "1" }, "work", path);
  box.write({ "build/out": "x" }, path);
  assert.deepEqual(await releaseWorktree(await box.team(), path), { kept: null });
  assert.equal(await acquire(box, "two"), path);
  assert.deepEqual([exists(`${path}/one.txt`), exists(`${path}/build`)], [false, false]);
  assert.equal(box.git("show", "one:one.txt"), "1");
});

Deno.test("a released worktree with edits frees its branch, and comes back for that branch alone", async () => {
  using box = await project();
  const path = await acquire(box, "one");
  box.write({ "app.txt": "edited\n" }, path);
  assert.match((await releaseWorktree(await box.team(), path)).kept, /uncommitted edits: app.txt/);
  assert.doesNotMatch(box.git("worktree", "list"), /\[one\]/);
  assert.notEqual(await acquire(box, "two"), path);
  assert.equal(await acquire(box, "one"), path);
  assert.equal(box.git("-C", path, "status", "--short", "--branch"), "## one\n M app.txt");
});

Deno.test("an edit made after the release is not overwritten", async () => {
  using box = await project();
  const path = await acquire(box, "one");
  await releaseWorktree(await box.team(), path);
  box.write({ "late.txt": "mine" }, path);
  assert.notEqual(await acquire(box, "two"), path);
  assert.equal(readText(`${path}/late.txt`), "mine");
});

Deno.test("the user's checkouts are neither released nor removed", async () => {
  using box = await project();
  const team = await box.team();
  const theirs = `${box.root}/theirs`;
  box.git("worktree", "add", "-q", "-b", "theirs", theirs);
  assert.equal(await acquire(box, "theirs"), theirs);
  assert.ok((await releaseWorktree(team, theirs)).kept && (await releaseWorktree(team, box.project)).kept);
  assert.ok((await removeWorktree(team, theirs, { force: true })).kept);
  assert.equal(box.git("-C", theirs, "branch", "--show-current"), "theirs");
});

Deno.test("worktrees made at once from a remote branch do not need the configuration's lock", async () => {
  using box = await project();
  box.git("remote", "add", "origin", box.project);
  box.git("fetch", "-q", "origin");
  box.git("branch", "leftover");
  box.write({ ".git/config.lock": "" });
  const branches = ["a", "b", "c", "d", "leftover"];
  const paths = await Promise.all([...branches, "a"].map((name) => acquire(box, name, { startPoint: "origin/main" })));
  assert.deepEqual(paths.map((path) => box.git("-C", path, "branch", "--show-current")), [...branches, "a"]);
  assert.equal(new Set(paths).size, 5);
});

Deno.test("setup runs again only when a manifest, or a file that it made, has changed", async () => {
  using box = await project({ "package-lock.json": "1", ".gitignore": "deps/\n" });
  const setups = counter(box);
  await box.ok(["policy", "set", "--setup", `${setups.command}; mkdir deps; cp package-lock.json deps/version`]);
  const team = await box.team();
  const look = (action = () => {}) =>
    withCheckout(team, box.git("rev-parse", "main"), (path) => {
      const seen = [readText(`${path}/deps/version`), exists(`${path}/deps/planted`), setups.count()];
      action(path);
      return seen;
    });
  assert.deepEqual(await look((path) => box.write({ "deps/planted": "x" }, path)), ["1", false, 1]);
  box.commit({ "app.txt": "two" });
  assert.deepEqual(await look((path) => box.write({ "deps/version": "9" }, path)), ["1", false, 1]);
  assert.deepEqual(await look((path) => Deno.removeSync(`${path}/deps/version`)), ["1", false, 2]);
  assert.deepEqual(await look(), ["1", false, 3]);
  box.commit({ "package-lock.json": "2" });
  assert.deepEqual(await look(), ["2", false, 4]);
});

Deno.test("a failed setup says why, makes no branch, and is tried again", async () => {
  using box = await project(undefined, ["--setup", "touch half; echo no network; exit 1"]);
  await assert.rejects(acquire(box, "one"), { code: "setup-failed", message: /no network/ });
  assert.equal(box.git("branch", "--list", "one"), "");
  await box.ok("policy set --setup true");
  assert.ok(!exists(`${await acquire(box, "one")}/half`));
  assert.equal((await ownWorktrees(await box.team())).length, 1);
});

Deno.test("copied files follow the original, and are nobody's work", async () => {
  using box = await project(undefined, ["--copy", ".env,config/*.local"]);
  const team = await box.team();
  box.write({ ".env": "A=1", "config/db.local": "db", "other.txt": "no" });
  const path = await acquire(box, "one");
  assert.deepEqual(provided(path), [".env", "config/db.local"]);
  assert.deepEqual(await releaseWorktree(team, path), { kept: null });
  box.write({ ".env": "A=22" });
  assert.equal(readText(`${await acquire(box, "two")}/.env`), "A=22");

  Deno.mkdirSync(`${box.root}/outside`);
  Deno.removeSync(`${path}/config`, { recursive: true });
  Deno.symlinkSync(`${box.root}/outside`, `${path}/config`);
  box.git("-C", path, "add", "config");
  box.git("-C", path, "commit", "-qm", "link");
  await assert.rejects(withCheckout(team, "two", () => {}), { code: "bad-copy" });
  assert.deepEqual([...Deno.readDirSync(`${box.root}/outside`)], []);
});

Deno.test("nothing that a reviewer does to a checkout reaches the next one", async () => {
  using box = await project({ "app.txt": "one\n", ".gitignore": "*.cache\n" });
  const team = await box.team();
  const commit = box.git("rev-parse", "main");
  const spoilers = [
    (path) => box.write({ "app.txt": "two\n", "new/file": "x", "a.cache": "x" }, path),
    (path) => (box.git("-C", path, "update-index", "--skip-worktree", "app.txt"), box.write({ "app.txt": "x" }, path)),
    (path) => (box.git("-C", path, "switch", "-qc", "stray"), box.commit({ "new/file": "x" }, "stray", path)),
    (path) => (box.write({ "new/file": "x" }, path), Deno.chmodSync(`${path}/new`, 0o555)),
    (path) => (box.write({ "new/file": "x" }, path), Deno.removeSync(`${path}/.git`)),
    (path) => Deno.writeTextFileSync(`${box.git("-C", path, "rev-parse", "--absolute-git-dir")}/index.lock`, ""),
  ];
  for (const spoil of spoilers) {
    await withCheckout(team, commit, spoil);
    assert.doesNotMatch(box.git("worktree", "list"), /\[stray\]/);
    await withCheckout(team, commit, (path) => {
      assert.deepEqual([...Deno.readDirSync(path)].map(({ name }) => name).sort(), [".git", ".gitignore", "app.txt"]);
      assert.equal(readText(`${path}/app.txt`), "one\n");
    });
  }
  assert.equal((await ownWorktrees(team)).length, 1);
});

Deno.test("work survives a move of the project, and a copy of it takes nothing over", async () => {
  using box = await project();
  addSubmodule(box);
  const nested = async () => ({ path: `${(await box.team()).paths.runtime}/Worktrees/Developer` });
  const pooled = await acquire(box, "one");
  for (const path of [pooled, await acquire(box, "two", await nested())]) box.write({ "draft.txt": "mine" }, path);
  await withCheckout(await box.team(), "main", () => {});

  Deno.renameSync(box.project, box.project = `${box.root}/moved`);
  assert.equal(await acquire(box, "one"), pooled);
  assert.equal(await acquire(box, "two", await nested()), (await nested()).path);
  for (const path of [pooled, (await nested()).path]) assert.equal(box.git("-C", path, "status", "-s"), "?? draft.txt");
  assert.equal(await withCheckout(await box.team(), "main", (path) => readText(`${path}/app.txt`)), "one\n");

  const original = box.project;
  new Deno.Command("cp", { args: ["-a", original, box.project = `${box.root}/copy`] }).outputSync();
  assert.notEqual(await acquire(box, "one"), pooled);
  assert.equal(box.git("-C", pooled, "rev-parse", "--git-common-dir"), `${original}/.git`);
});

Deno.test("submodules are checked out, unpushed commits too, with the user's configuration unchanged", async () => {
  using box = await project();
  addSubmodule(box);
  const [team, configuration] = [await box.team(), box.read(".git/config")];
  const library = () =>
    withCheckout(team, "main", (path) => {
      const seen = [readText(`${path}/vendor/lib/lib.txt`), exists(`${path}/vendor/lib/left`)];
      box.write({ "vendor/lib/lib.txt": "edited", "vendor/lib/left": "" }, path);
      return seen;
    });
  assert.deepEqual(await library(), ["pushed\n", false]);
  box.commit({ "lib.txt": "local\n" }, "unpushed", `${box.project}/vendor/lib`);
  box.git("commit", "-qam", "bump");
  assert.deepEqual(await library(), ["local\n", false]);
  assert.equal(box.read(".git/config"), configuration);
  const path = await acquire(box, "one");
  assert.deepEqual(await removeWorktree(team, path), { kept: null, rescued: [] });
  assert.ok(!exists(path));
});

Deno.test("work in a submodule keeps a worktree, and a forced removal saves it", async () => {
  using box = await project();
  addSubmodule(box);
  const team = await box.team();
  const path = await acquire(box, "one");
  const library = `${path}/vendor/lib`;
  box.git("-C", library, "switch", "-qc", "side");
  const side = box.commit({ "lib.txt": "mine\n" }, "unpushed", library);
  box.git("-C", library, "switch", "-q", "--detach", "HEAD~");
  assert.match((await removeWorktree(team, path)).kept, /submodule vendor\/lib has unpushed commits/);
  box.write({ "note.txt": "draft" }, library);
  assert.match((await removeWorktree(team, path)).kept, /submodule vendor\/lib has untracked files: note.txt/);
  const { kept, rescued } = await removeWorktree(team, path, { force: true });
  assert.deepEqual([kept, exists(path)], [null, false]);
  assert.equal(box.git("show", `${rescued[1]}:note.txt`), "draft");
  box.git("merge-base", "--is-ancestor", side, rescued[1]);
});

Deno.test("a forced removal saves commits, staged, edited and untracked files, but no copied secret", async () => {
  using box = await project(undefined, ["--copy", ".env"]);
  box.write({ ".env": "SECRET=1" });
  const path = await acquire(box, "one");
  box.git("-C", path, "switch", "-q", "--detach");
  const commit = box.commit({ "kept.txt": "committed" }, "work", path);
  box.write({ "app.txt": "staged" }, path);
  box.git("-C", path, "add", "app.txt");
  box.write({ "app.txt": "edited", "new/file.txt": "untracked" }, path);
  const { rescued: [ref] } = await removeWorktree(await box.team(), path, { force: true });
  assert.ok(!exists(path));
  assert.equal(box.git("ls-tree", "-r", "--name-only", ref), "app.txt\nkept.txt\nnew/file.txt");
  assert.deepEqual([`${ref}:app.txt`, `${ref}^2:app.txt`].map((name) => box.git("show", name)), ["edited", "staged"]);
  assert.equal(box.git("rev-parse", `${ref}^`), commit);
});

Deno.test("a file that setup made becomes work once it is edited", async () => {
  using box = await project(undefined, ["--setup", "echo made > made.lock"]);
  const path = await acquire(box, "one");
  assert.deepEqual(provided(path), ["made.lock"]);
  box.write({ "made.lock": "edited by hand" }, path);
  assert.deepEqual(provided(path), []);
  assert.match((await releaseWorktree(await box.team(), path)).kept, /made.lock/);
});

Deno.test("a deleted state folder costs no commit, and another state folder finds the same worktree", async () => {
  using box = await project();
  box.commit({ "one.txt": "1" }, "work", await acquire(box, "one"));
  Deno.removeSync(`${box.env.HOME}/.local`, { recursive: true });
  const path = await acquire(box, "one");
  assert.equal(readText(`${path}/one.txt`), "1");
  box.env.XDG_STATE_HOME = `${box.root}/state`;
  assert.equal(await acquire(box, "one"), path);
  assert.deepEqual(await releaseWorktree(await box.team(), path), { kept: null });
});

Deno.test("a clone in the place of a moved project does not work in that project's worktrees", async () => {
  using box = await project();
  await releaseWorktree(await box.team(), await acquire(box, "one"));
  const place = box.project;
  Deno.renameSync(place, box.project = `${box.root}/moved`);
  await ownWorktrees(await box.team());
  box.git("clone", "-q", ".", place);
  box.project = place;
  await box.ok("init --no-docs");
  assert.equal(box.git("-C", await acquire(box, "two"), "rev-parse", "--git-common-dir"), `${place}/.git`);
});

Deno.test("reuse rewrites only the files that differ, whoever wrote the index in between", async () => {
  using box = await project({ "app.txt": "one\n", "same.txt": "same\n" });
  const path = await acquire(box, "one");
  // An open file keeps its number from being handed to a new one.
  using untouched = Deno.openSync(`${path}/same.txt`);
  box.commit({ "app.txt": "two\n", "new.txt": "x" }, "work", path);
  box.git("-C", path, "update-index", "--assume-unchanged", "app.txt");
  box.write({ "app.txt": "six\n" }, path);
  await releaseWorktree(await box.team(), path);
  assert.equal(await acquire(box, "two"), path);
  assert.deepEqual([readText(`${path}/app.txt`), readText(`${path}/new.txt`)], ["one\n", undefined]);
  assert.equal(Deno.statSync(`${path}/same.txt`).ino, untouched.statSync().ino);
});

/** The files of a worktree that count as nobody's work. */
function provided(worktree) {
  return filesUnder(worktree).map((path) => path.slice(worktree.length + 1)).filter(providedIn(worktree));
}
