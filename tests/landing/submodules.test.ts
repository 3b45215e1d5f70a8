import assert from "node:assert/strict";
import { exists } from "../../lib/platform/files.ts";
import { runProcess } from "../../lib/platform/process.ts";
import { scriptedTeam } from "../support/crew.ts";
import { Crew, PASS } from "./support.ts";

const FROM_FILES = ["-c", "protocol.file.allow=always"];

/** Adds the submodule `lib` as a clone has it: on no branch, behind its remote. Git's defaults stay as they are. */
function addLibrary(box) {
  const origin = `${box.root}/lib`;
  box.git("init", "-q", "-b", "main", origin);
  const first = box.commit({ v: "1" }, "one", origin);
  box.commit({ notes: "" }, "notes", origin);
  box.git(...FROM_FILES, "submodule", "--quiet", "add", `file://${origin}`, "lib");
  box.git("-C", "lib", "switch", "-q", "--detach", first);
  box.git("commit", "-qam", "submodule");
  const newer = box.commit({ v: "2" }, "two", origin);
  box.git("-C", origin, "switch", "-q", "--detach");
  const release = box.commit({ v: "3" }, "release", origin);
  box.git("-C", origin, "tag", "-am", "release", "v3");
  box.git("-C", origin, "switch", "-q", "main");
  box.env.LIB = `file://${origin}`;
  return { origin, newer, release };
}

const ALLOWED = `git ${FROM_FILES.join(" ")}`;
const BUMPS = {
  "a newer commit": ["git -C lib fetch -q && git -C lib checkout -q origin/main", "lib", "newer"],
  "update --remote": [`${ALLOWED} submodule update --remote`, "lib", "newer"],
  "a tag on no branch": ["git -C lib fetch -q --tags && git -C lib checkout -q v3", "lib", "release"],
  "a fetch by address": ['git -C lib fetch -q "$LIB" main && git -C lib checkout -q FETCH_HEAD', "lib", "newer"],
  "a new submodule": [`${ALLOWED} submodule add "$LIB" other`, "other", "newer"],
};

for (const [name, [work, path, wanted]] of Object.entries(BUMPS)) {
  Deno.test(`an agent's bump lands, checked on the submodule's new files: ${name}`, async () => {
    using box = await scriptedTeam({ work, init: `--check "grep -q [23] ${path}/v"` });
    const commits = addLibrary(box);
    await box.ok("task add developer Bump --key a");
    await box.ok("start --watch");
    assert.equal(box.git("rev-parse", `main:${path}`), commits[wanted]);
    assert.equal((await box.runs()).length, 2);
  });
}

Deno.test("a commit made in a submodule is saved, and lands once the command in the message is run", async () => {
  const work = '[ $TURN != 1 ] || { cd lib; echo 9 > v; git commit -qam mine; git rev-parse HEAD > "$OUT/made"; }';
  using box = await scriptedTeam({ work, init: '--check "test -f lib/v"' });
  addLibrary(box);
  await box.ok("task add developer Bump --key a");
  await box.exits(1, "start --watch");
  const [made, { feedback }] = [box.output("made").trim(), await box.task("a")];
  assert.equal(box.git("rev-parse", /saved as (\S+)\./.exec(feedback)[1]), made);
  const push = await runProcess([`${box.bin}/sh`, "-c", /git -C .*/.exec(feedback)[0]], box.host());
  assert.equal(push.code, 0, push.stderr);
  await box.ok("task set developer T-0001 --status todo");
  await box.ok("start --watch");
  assert.equal(box.git("rev-parse", "main:lib"), made);
});

async function byHand() {
  const crew = await Crew.start();
  addLibrary(crew.box);
  await crew.add("a");
  await crew.box.ok("branch start --agent developer --task a --worktree");
  const { worktree } = await crew.box.task("a");
  return Object.assign(crew, { worktree, made: crew.box.commit({ v: "9" }, "mine", `${worktree}/lib`) });
}

const SELFCHECK = "selfcheck developer a --note read --test ran";

Deno.test("by hand and with no check, a link to a commit that only the worktree has does not pass", async () => {
  using crew = await byHand();
  const { box, worktree, made } = crew;
  box.git("-C", worktree, "commit", "-qam", "bump");
  assert.match(await box.exits(1, SELFCHECK), new RegExp(`submodule lib is at ${made.slice(0, 12)}`));
  box.git("-C", "lib", "fetch", "-q", `${worktree}/lib`, `${made}:refs/heads/mine`);
  await box.ok(SELFCHECK);
});

Deno.test("a commit that submodule update left behind outlives its worktree", async () => {
  using crew = await byHand();
  const { box, worktree, made } = crew;
  box.git("-C", worktree, "submodule", "--quiet", "update");
  box.commit({ other: "" }, "work", worktree);
  await box.ok(SELFCHECK);
  await box.ok("pr open --agent developer --task a");
  await box.ok(`review developer a ${PASS}`);
  assert.equal(exists(worktree), false);
  assert.equal(box.git("for-each-ref", "--format=%(objectname)", "refs/teamwork/rescue"), made);
});

Deno.test("a task that merges the base in does not undo a bump that landed meanwhile", async () => {
  using crew = await Crew.start();
  const { box } = crew;
  const { origin, newer } = addLibrary(box);
  await crew.approved("late", { "README.md": "late\n" });
  await crew.add("bump");
  const { worktree } = await crew.begin("bump");
  box.git("-C", `${worktree}/lib`, "pull", "-q", "--ff-only", "origin", "main");
  await crew.work("bump", { "README.md": "bump\n" });
  await crew.pass("bump");
  await crew.land({ only: [(await box.task("bump")).ref] });
  assert.equal(box.git("rev-parse", "main:lib"), newer);
  await crew.land();
  box.commit({ v: "4" }, "the remote moves on", origin);
  assert.equal((await crew.work("late", { "README.md": "both\n" })).status, "review");
  await crew.pass("late");
  await crew.land();
  assert.deepEqual([crew.show("README.md"), box.git("rev-parse", "main:lib")], ["both", newer]);
});

/** Two bumps where neither holds the other. The first has landed, and the second has met the conflict. */
async function conflictingBumps() {
  const crew = await Crew.start();
  const { box } = crew;
  const { origin } = addLibrary(box);
  const side = (name) => {
    box.git("-C", origin, "switch", "-qc", name, "main");
    return box.commit({ [name]: "" }, name, origin);
  };
  const commits = { first: side("first"), second: side("second") };
  for (const key of ["first", "second"]) {
    await crew.add(key);
    box.git("-C", `${(await crew.begin(key)).worktree}/lib`, "pull", "-q", "--ff-only", "origin", key);
    await crew.work(key, {});
    await crew.pass(key);
  }
  await crew.land();
  const { feedback, worktree } = await crew.begin("second");
  assert.match(feedback, new RegExp(`moved the submodule lib to ${commits.first.slice(0, 12)}`));
  return Object.assign(crew, { origin, commits, lib: `${worktree}/lib` });
}

Deno.test("of two bumps that conflict, the second lands only once it holds the first", async () => {
  using crew = await conflictingBumps();
  const { box, origin, commits, lib } = crew;
  const ignored = await crew.work("second", {});
  assert.equal(ignored.status, "doing");
  assert.match(ignored.feedback, new RegExp(`submodule lib .* ${commits.first.slice(0, 12)}`));
  box.git("-C", origin, "merge", "-q", "--no-edit", "first");
  box.git("-C", lib, "pull", "-q", "--ff-only", "origin", "second");
  assert.equal((await crew.work("second", {})).status, "review");
  await crew.pass("second");
  await crew.land();
  assert.equal(box.git("rev-parse", "main:lib"), box.git("-C", origin, "rev-parse", "second"));
});

Deno.test("a branch may keep its own bump where that holds the one that it merged in", async () => {
  using crew = await overtaken();
  const lib = `${crew.worktree}/lib`;
  crew.box.git("-C", lib, "fetch", "-q", "--tags");
  crew.box.git("-C", lib, "switch", "-q", "--detach", "v3");
  crew.box.git("-C", crew.worktree, "commit", "-qam", "bump");
  crew.moveAndMerge(crew.newer);
  assert.equal((await crew.work("a", {})).status, "review");
});

/** A task under way, and a way for the user to move the base's submodule meanwhile and for the agent to merge that. */
async function overtaken() {
  const crew = await Crew.start();
  const { box } = crew;
  const { newer } = addLibrary(box);
  const older = box.git("rev-parse", "main:lib");
  box.git("-C", "lib", "fetch", "-q");
  await crew.add("a");
  const { worktree } = await crew.begin("a");
  box.commit({ other: "" }, "work", worktree);
  const moveAndMerge = (commit) => {
    box.git("-C", "lib", "switch", "-q", "--detach", commit);
    box.git("commit", "-qam", "move");
    box.git("-C", worktree, "merge", "-q", "--no-edit", "main");
  };
  return Object.assign(crew, { older, newer, worktree, moveAndMerge });
}

Deno.test("an agent's own merge, with the submodule left behind, does not undo a bump", async () => {
  using crew = await overtaken();
  crew.moveAndMerge(crew.newer);
  assert.match((await crew.work("a", {})).feedback, new RegExp(`submodule lib to ${crew.newer.slice(0, 12)}`));
  crew.box.git("-C", `${crew.worktree}/lib`, "pull", "-q", "--ff-only", "origin", crew.newer);
  assert.equal((await crew.work("a", {})).status, "review");
});

Deno.test("a bump that the base took back is not held against a branch that merged both", async () => {
  using crew = await overtaken();
  crew.moveAndMerge(crew.newer);
  crew.moveAndMerge(crew.older);
  assert.equal((await crew.work("a", {})).status, "review");
});

for (const [name, change] of Object.entries({ "move back": "switch", "remove": "rm" })) {
  Deno.test(`a task may ${name} a submodule`, async () => {
    using crew = await Crew.start();
    const { box } = crew;
    const { newer } = addLibrary(box);
    const older = box.git("rev-parse", "main:lib");
    box.git("-C", "lib", "pull", "-q", "--ff-only", "origin", newer);
    box.git("commit", "-qam", "bump");
    await crew.add("a");
    const { worktree } = await crew.begin("a");
    if (change === "rm") box.git("-C", worktree, "rm", "-q", "lib");
    else box.git("-C", `${worktree}/lib`, "switch", "-q", "--detach", older);
    assert.equal((await crew.work("a", {})).status, "review");
    await crew.pass("a");
    await crew.land();
    assert.equal(box.git("ls-tree", "--object-only", "main", "lib"), change === "rm" ? "" : older);
  });
}
