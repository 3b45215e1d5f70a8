import assert from "node:assert/strict";
import { WRITE_OWN_FILE } from "../support/crew.ts";
import { HOSTILE, rescueRefs, setPool, teamOnDevice } from "./support.ts";

Deno.test("work on a device starts from the exact commit, gets no secret, and lands with every kind of edit", async () => {
  using box = await teamOnDevice({
    work: `{ pwd; git rev-parse HEAD; ls -A; env; } > "$OUT/saw"
      rm old.txt; rm -r folder; echo file > folder; printf '\\000\\377' > 'new $file'; ln -s README.md link
      chmod +x README.md; echo kept > kept.log; git add -f kept.log; echo dropped > other.log
      git -c user.name=A -c user.email=a@example.com commit -qm mine; echo later > later.txt`,
  });
  const base = box.commit({ "old.txt": "old", "folder/a": "a", ".gitignore": "*.log\n" });
  box.write({ ".env": "KEY=secret-in-file" });
  box.env.ANTHROPIC_API_KEY = "secret-in-environment";
  await box.ok("policy set --copy .env");
  await box.ok(["task", "add", "developer", "Edit", "--key", "a", "--body", HOSTILE, "--check", "test -f later.txt"]);
  await box.ok("start --watch");

  const [folder, head] = box.output("saw").split("\n");
  assert.deepEqual([folder.startsWith(`${box.far}/.agents/worktrees/`), head], [true, base]);
  assert.match(box.output("saw"), /^TEAMWORK_TASK_KEY=a$/m);
  assert.doesNotMatch(box.output("saw"), /secret-in|^\.env$/m);
  assert.ok(box.output("work-a.1").includes(HOSTILE));
  assert.deepEqual(box.git("ls-tree", "-r", "--format=%(objectmode) %(path)", "main").split("\n"), [
    "100644 .gitignore",
    "100755 README.md",
    "100644 folder",
    "100644 kept.log",
    "100644 later.txt",
    "120000 link",
    "100644 new $file",
  ]);
  assert.deepEqual(Deno.readFileSync(`${box.project}/new $file`), Uint8Array.of(0, 255));
  assert.deepEqual((await box.runs()).map(({ job, device }) => [job, device]), [["work", "far"], ["review", null]]);
  assert.equal(box.git("for-each-ref", "refs/teamwork/sent", "refs/teamwork/rescue"), "");
  assert.deepEqual([...Deno.readDirSync(`${box.far}/.agents/runs`)], []);
});

Deno.test("a pending conflict reaches the device, and its resolution lands", async () => {
  using box = await teamOnDevice({
    work: `if [ $TURN = 1 ]; then
        echo theirs > README.md; cd "$TEAMWORK_PROJECT"; echo ours > README.md; echo new > new.txt; git add .
        git -c user.name=A -c user.email=a@example.com commit -qm meanwhile
      else { git status --short; git log -1 --format=%s MERGE_HEAD; git show :3:README.md; cat README.md; } > "$OUT/saw"
        echo both > README.md
      fi`,
  });
  await box.ok("task add developer Edit --key a");
  await box.ok("start --watch");
  assert.match(box.output("saw"), /^UU README.md\nA {2}new.txt\nmeanwhile\nours\n<{7} HEAD\ntheirs\n/);
  assert.deepEqual([box.read("README.md"), box.read("new.txt")], ["both\n", "new\n"]);
});

Deno.test("setup runs on the device once, and what it makes does not land", async () => {
  using box = await teamOnDevice({ work: `test -f 'made [here]' && ${WRITE_OWN_FILE}` });
  await box.ok(["policy", "set", "--setup", `touch 'made [here]'\n[ -z "$DEVICE" ] || echo ran >> "$OUT/setup"`]);
  await box.ok("task add developer One --key a --no-review");
  await box.ok("task add developer Two --key b --no-review --deps a");
  await box.ok("start --watch --max-parallel 1");
  assert.equal(box.git("ls-tree", "--name-only", "main"), "README.md\na.txt\nb.txt");
  const folders = new Set((await box.runs()).map(({ cwd }) => cwd));
  assert.equal(box.output("setup"), "ran\n".repeat(folders.size));
});

Deno.test("a device clones --repo, and still gets the commits that only this checkout has", async () => {
  using box = await teamOnDevice({ work: "git config remote.origin.url > origin.txt; cp unpushed.txt copy.txt" });
  box.git("clone", "-q", "--bare", ".", `${box.root}/shared.git`);
  box.commit({ "unpushed.txt": "only here" });
  await setPool(box, [], `${box.root}/shared.git`);
  await box.ok("task add developer One --no-review");
  await box.ok("start --watch");
  assert.deepEqual([box.read("origin.txt"), box.read("copy.txt")], [`${box.root}/shared.git\n`, "only here"]);
});

Deno.test("edits that clash with ones made here meanwhile overwrite nothing, and are kept aside", async () => {
  using box = await teamOnDevice({
    work: `local=$(git -C "$TEAMWORK_PROJECT" worktree list --porcelain | sed -n 's/^worktree //p' | tail -1)
      [ $TURN != 1 ] || { echo agent > README.md; echo mine > "$local/README.md"; }`,
  });
  await box.ok("task add developer One --no-review");
  await box.ok("start --watch");
  assert.equal(box.read("README.md"), "mine\n");
  const [ref] = rescueRefs(box);
  assert.equal(box.git("show", `${ref}:README.md`), "agent");
  assert.ok((await box.runs())[0].error.includes(ref));
});

Deno.test("an agent that destroys its checkout has failed, and the next run gets a new one", async () => {
  using box = await teamOnDevice({ work: `${WRITE_OWN_FILE}; [ $TURN != 1 ] || rm .git` });
  await box.ok("task add developer One --key a --no-review");
  await box.ok("start --watch");
  assert.deepEqual((await box.runs()).map(({ status }) => status), ["failed", "completed"]);
  assert.equal(box.read("a.txt"), "a\n");
});

Deno.test("a harness that the device lacks costs no attempt, and is named", async () => {
  using box = await teamOnDevice({});
  await box.ok("harness set developer codex --mode edit --device far");
  await box.ok("task add developer One --key a");
  await box.exits(1, "start --watch");
  assert.match((await box.runs())[0].error, /`codex` is not on PATH on far/);
  assert.equal((await box.task("a")).attempts, 0);
});
