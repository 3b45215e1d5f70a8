import assert from "node:assert/strict";
import { scriptedTeam } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";

const URL = "https://github.example/o/r/pull/7";

/** Stands in for gh: it knows the pull request once it has made it, and views it as `$OUT/view` says. */
const GH = `#!/bin/sh
case $1-$2 in
  pr-list) [ -e "$OUT/body" ] && echo '[{"url":"${URL}","isCrossRepository":false}]' || echo '[]';;
  pr-view) cat "$OUT/view";;
  api-*) echo '[[]]';;
  *) cat > "$OUT/body"; echo ${URL};;
esac
`;
const RED = [{ __typename: "StatusContext", context: "lint", state: "ERROR" }];
const comment = (id) => ({ id, author: { login: "ann" }, authorAssociation: "OWNER", body: "Rename it" });

/** A team whose work is published, with a watcher that looks every second. */
async function watched(options) {
  const box = await scriptedTeam({ work: "echo fixed >> fix.txt" });
  box.git("clone", "-q", "--bare", ".", `${box.root}/remote`);
  box.git("remote", "add", "origin", `${box.root}/remote`);
  box.write({ gh: GH }, box.bin);
  box.commit({ feature: "" });
  const { branch } = await box.json("publish");
  const view = (fields) => {
    const usual = { state: "OPEN", headRefOid: "abc", comments: [], reviews: [], statusCheckRollup: [] };
    box.write({ next: JSON.stringify({ ...usual, ...fields }) }, box.out);
    Deno.renameSync(`${box.out}/next`, `${box.out}/view`);
  };
  view({});
  const [told, stop] = [[], new AbortController()];
  const ended = box.run(`teams pr-watch MyProject --interval 1s ${options}`, {
    signal: stop.signal,
    io: { progress: (line) => told.push(line) },
  });
  return {
    box,
    view,
    ended,
    stop,
    says: (pattern) =>
      eventually(() => told.some((line) => pattern.test(line))).catch(() => assert.fail(told.join("\n"))),
    pushed: () => box.git("-C", `${box.root}/remote`, "ls-tree", "--name-only", branch).split("\n"),
    async [Symbol.asyncDispose]() {
      stop.abort();
      await ended;
      await box.ok("shutdown");
      box[Symbol.dispose]();
    },
  };
}

Deno.test("pr-watch outlasts a failed look, pushes the fix of the team's own pull request, and ends with it", async () => {
  await using watcher = await watched("--push");
  await watcher.says(/nothing new/);
  Deno.removeSync(`${watcher.box.out}/view`);
  await watcher.says(/could not look/);
  watcher.view({ statusCheckRollup: RED });
  await watcher.says(/the follow-up was pushed/);
  assert.ok(watcher.pushed().includes("fix.txt"));
  watcher.view({ state: "MERGED" });
  assert.equal((await watcher.ended).code, 0);
  assert.equal(watcher.box.read("fix.txt"), "fixed\n");
});

Deno.test("pr-watch pushes nothing unasked, posts once that the rounds are used up, and ends on Ctrl-C", async () => {
  await using watcher = await watched("--max-rounds 1");
  watcher.view({ comments: [comment("c1")] });
  await watcher.says(/a follow-up is ready/);
  watcher.view({ comments: [comment("c1"), comment("c2")] });
  await watcher.says(/rounds are used up/);
  Deno.removeSync(`${watcher.box.out}/view`);
  await watcher.says(/could not look/);
  watcher.stop.abort();
  await watcher.ended;
  assert.deepEqual((await watcher.box.json("feed list")).posts.map(({ level }) => level), ["blocked"]);
  assert.deepEqual([watcher.box.read("fix.txt"), watcher.pushed().includes("fix.txt")], ["fixed\n", false]);
});
