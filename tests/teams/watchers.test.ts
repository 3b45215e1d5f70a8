import assert from "node:assert/strict";
import { PUBLICATION, PUBLICATION_ID } from "../../lib/engine/publication.ts";
import { enrol } from "../../lib/engine/roster.ts";
import { put } from "../../lib/engine/state.ts";
import { sleep } from "../../lib/platform/wait.ts";
import { isRunning } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";
import { install, teamBox } from "./support.ts";

Deno.test("only important and blocked posts notify, and their text is never run", async () => {
  using box = await teamBox();
  const title = `$(touch "$OUT/run") '; touch "$OUT/run`;
  await box.ok([
    "feed",
    "config",
    "--command",
    '{ echo "$TEAMWORK_FEED_LEVEL $TEAMWORK_FEED_TITLE"; cat; } >> "$OUT/told"',
  ]);
  await box.ok('feed post --title "Started"');
  await box.ok(["feed", "post", "body\n", "--title", title, "--level", "important"]);
  await box.ok("feed post --title Stuck --blocked");
  await box.ok("notify --title Shipped");
  await box.exits(2, "feed post --title Both --blocked --level important");
  assert.equal(box.output("told"), `important ${title}\nbody\nblocked Stuck\nimportant Shipped\n`);
  assert.equal(box.hasOutput("run"), false);
  await box.ok("feed config --command false");
  assert.match(await box.exits(1, "feed post --title Lost --blocked"), /notify command failed/);
  assert.deepEqual((await box.json("feed list --limit 1")).posts.map((post) => post.title), ["Lost"]);
});

Deno.test("a monitor fires on a change, is ok only if its agent ran, and starts no task", async () => {
  using box = await teamBox();
  install(box, "claude");
  await box.add("idle");
  box.write({ state: "old" }, box.env.OUT);
  const add = (name, ...rest) =>
    box.ok(["monitors", "add", name, "--poll", 'cat "$OUT/state"', "1s", "--prompt", "Look", ...rest]);
  const run = (body) => ["--run", "command", "--mode", "edit", "--command", box.script(body)];
  const statuses = async (name) => (await box.json(`monitors runs ${name}`)).runs.map(({ status }) => status);
  try {
    await add("good", ...run("echo looked"));
    await add("bad", ...run("exit 1"));
    await add("unmatched", "--match", "never", ...run("true"));
    await add("gone", "--run", "claude");
    await box.ok("monitors add done --poll 'teamwork teams status t --json' 5m --run claude --prompt Settled");
    assert.match(await box.exits(1, "monitors add typo --poll nonesuch 5m --run claude --prompt x"), /could not run/);
    Deno.removeSync(`${box.bin}/claude`);
    box.write({ state: "new" }, box.env.OUT);
    await eventually(async () => (await statuses("gone")).length > 1 && (await statuses("good")).length > 0);
    await eventually(async () => (await statuses("bad")).length > 0);
    const all = await Promise.all(["good", "bad", "unmatched", "gone"].map(statuses));
    assert.deepEqual([...all.slice(0, 3), all[3][0]], [["ok"], ["failed"], [], "skipped"]);
    assert.match(box.output("monitor-good.1"), /Look[^]*new/);
    assert.match(await box.ok("monitors logs good"), /ok[^]*looked/);
    assert.deepEqual(await box.states(), { idle: "pending" });
    await box.ok("monitors remove gone");
    assert.equal((await box.json("monitors list")).monitors.length, 4);
  } finally {
    const { pid } = await box.json("monitors list");
    await box.ok("shutdown");
    assert.deepEqual([typeof pid, isRunning(pid)], ["number", false]);
  }
  assert.match(await box.ok("monitors list"), /good +stopped/);
});

const URL = "https://github.com/o/r/pull/7";
const check = (conclusion, status = "COMPLETED") => ({ __typename: "CheckRun", name: "ci", status, conclusion });
const comment = (id, authorAssociation) => ({ id, author: { login: "ann" }, authorAssociation, body: `said ${id}` });

/** A gh that prints what gh 2.102 prints for these calls. */
function forge(box, view, inline = []) {
  const answers = {
    list: [{ url: `${URL}0`, isCrossRepository: true }, { url: URL, isCrossRepository: false }],
    view: { state: "OPEN", headRefOid: "abc", comments: [], reviews: [], statusCheckRollup: [], ...view },
    api: [inline],
  };
  for (const name in answers) box.write({ [`gh-${name}`]: JSON.stringify(answers[name]) }, box.env.OUT);
  box.write({ gh: '#!/bin/sh\n[ $1 = pr ] && shift\ncat "$OUT/gh-$1"\n' }, box.bin);
}

Deno.test("pr-watch resumes the author once per red run or comment, and pushes only when asked", async () => {
  using box = await teamBox("--enable-worktrees");
  await box.add("a");
  await box.ok("teams start t --watch");
  assert.match(await box.exits(1, "teams pr-watch t"), /gh is not on PATH/);
  box.git("init", "-q", "--bare", `${box.root}/remote`);
  box.git("remote", "add", "origin", `${box.root}/remote`);
  const headRefOid = box.git("rev-parse", "agents/a");
  const look = async (options = "") => (await box.json(`teams pr-watch t --once ${options}`)).pullRequests[0].action;

  forge(box, {
    headRefOid,
    statusCheckRollup: [check("FAILURE"), check("", "QUEUED")],
    comments: [comment("x", "NONE")],
  });
  assert.equal(await look(), "none");
  const red = { headRefOid, statusCheckRollup: [check("FAILURE")], comments: [comment("c1", "MEMBER")] };
  forge(box, red);
  assert.equal(await look(), "resumed");
  await box.settled("a", 2);
  assert.match(box.output("a.2"), /"ci" failed[^]*> said c1/);
  assert.deepEqual([await look(), box.git("ls-remote", "origin"), await look("--push")], ["unpushed", "", "pushed"]);
  assert.equal(box.git("-C", `${box.root}/remote`, "show", "agents/a:a.txt"), "1\n2");

  forge(box, red, [{
    node_id: "i1",
    user: { login: "ann" },
    author_association: "OWNER",
    body: "why",
    path: "a.txt",
    line: 2,
  }]);
  assert.equal(await look("--max-rounds 1"), "limit-reached");
  await box.ok("stop-agent a");
  forge(box, { state: "MERGED" });
  assert.match(await box.ok("teams pr-watch t"), /No pull request is open/);
  assert.equal((await box.messages()).length, 1);
});

Deno.test("a red run of the team's published pull request becomes one task", async () => {
  using box = await teamBox();
  await (await box.team()).write({}, (draft) => {
    enrol(draft, "developer");
    draft.record({ action: "team.publish", target: "x" }, put(PUBLICATION, PUBLICATION_ID, { url: URL }));
  });
  forge(box, { statusCheckRollup: [{ __typename: "StatusContext", context: "lint", state: "ERROR" }] });
  await box.ok("teams pr-watch t --once");
  await box.ok("teams pr-watch t --once");
  await box.ok("shutdown");
  const { tasks } = await box.json("task list --all");
  assert.equal(tasks.length, 1);
  assert.match((await box.task(tasks[0].ref)).body, /"lint" failed/);
});

/** A team with a remote, and a gh that knows one red pull request, from this branch. */
async function sharedTeam(branch) {
  const box = await teamBox();
  box.git("remote", "add", "origin", `${box.root}/remote`);
  forge(box, { statusCheckRollup: [check("FAILURE")] });
  const gh = `[ $1 = pr ] && shift\n[ $1 = list ] && [ $2 != --head=${branch} ] && echo [] || cat "$OUT/gh-$1"`;
  box.write({ gh: `#!/bin/sh\n${gh}\n` }, box.bin);
  // The reflog counts whole seconds, and the first commit must come before any run.
  await sleep(1000);
  box.look = async () => (await box.json("teams pr-watch t --once")).pullRequests;
  return box;
}

Deno.test("pr-watch finds the branch that a teammate made in a shared checkout, and resumes only it", async () => {
  using box = await sharedTeam("feat");
  const opens = `git switch -qc feat && git commit -q --allow-empty -m work && git switch -q main; echo Opened ${URL}`;
  await box.add("a", `[ $TURN != 1 ] || { ${opens}; }`);
  await box.add("b", "echo done", "--after a");
  await box.ok("teams start t --watch");
  assert.deepEqual(await box.look(), [{ url: URL, author: "a", action: "resumed" }]);
  await box.settled("a", 2);
  assert.match(box.output("a.2"), /Its branch is feat[^]*"ci" failed/);
  assert.deepEqual([(await box.look())[0].action, box.hasOutput("b.2")], ["none", false]);
});

Deno.test("pr-watch follows the branch that a teammate edited, and not one that the user went to later", async () => {
  for (const [branch, authors] of [["edited", ["a"]], ["mine", []]]) {
    using box = await sharedTeam(branch);
    box.git("switch", "-qc", "edited");
    await box.add("a");
    await box.ok("teams start t --watch");
    box.env.GIT_COMMITTER_DATE = `${Math.round(Date.now() / 1000) + 60} +0000`;
    box.git("switch", "-qc", "mine");
    box.commit({ mine: "" });
    assert.deepEqual((await box.look()).map(({ author }) => author), authors);
    await box.settled("a", 1 + authors.length);
  }
});
