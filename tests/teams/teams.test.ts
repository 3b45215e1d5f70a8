import assert from "node:assert/strict";
import { DEVICE_POOL, DEVICE_POOL_ID } from "../../lib/engine/device-pool.ts";
import { exists } from "../../lib/platform/files.ts";
import { isRunning } from "../support/crew.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { HANG_ONCE, install, teamBox, WRITE } from "./support.ts";

Deno.test("teammates run in dependency order on each other's code, and nothing lands until the user passes it", async () => {
  using box = await teamBox("--enable-worktrees");
  await box.add("backend", WRITE, "--worktree api");
  await box.add("frontend", WRITE, "--after backend");
  await box.add("qa", 'cat backend.txt frontend.txt late.txt > "$OUT/saw"', "--after backend,frontend");
  assert.match(await box.exits(1, 'teams message t qa "early"'), /pending/);
  box.commit({ "late.txt": "late\n" });
  await box.ok("teams start t --watch");
  assert.equal(box.output("saw"), "1\n1\nlate\n");
  assert.match(box.output("qa.1"), /file:line[^]*backend did 1/);
  assert.ok(!box.output("backend.1.cwd").startsWith(box.project));
  assert.equal(box.git("show", "agents/api:backend.txt"), "1");
  assert.deepEqual([box.git("rev-list", "--count", "main"), box.git("status", "--porcelain")], ["2", ""]);
  assert.match(await box.ok("teams logs t frontend"), /frontend did 1/);

  const status = await box.json("teams s t");
  assert.deepEqual([status.settled, status.completed], [true, 3]);
  assert.deepEqual(await box.json("teams status t"), status);
  assert.equal((await box.json(`teams status t --since ${status.updated}`)).teammates.length, 0);
  assert.equal((await box.json("teams status t --since 2026-04-24T09:00:00-07:00")).teammates.length, 3);
  await box.exits(2, "teams status t --since yesterday");

  await box.ok("review backend backend --by user --result pass --evidence read");
  assert.equal(box.read("backend.txt"), "1\n");
  await box.ok('teams resume t backend "once more"');
  await box.settled("backend", 2);
  assert.equal(box.git("show", "main:backend.txt"), "1", "the earlier pass does not land the follow-up");
  assert.equal(box.git("show", `${(await box.task("backend")).branch}:backend.txt`), "1\n2");
});

Deno.test("all ready teammates start at once, in the shared checkout or their --cwd, and nothing is committed", async () => {
  using box = await teamBox();
  box.write({ "sub/keep": "" });
  const meet = `while [ $(ls "$OUT" | grep -c 'turns$') -lt 6 ]; do sleep 0.02; done; ${WRITE}`;
  for (const name of ["a", "b", "c", "d", "e"]) await box.add(name, meet);
  await box.add("f", meet, "--cwd sub");
  await box.ok("teams start t --watch", { signal: AbortSignal.timeout(30_000) });
  assert.deepEqual([box.read("a.txt"), box.read("sub/f.txt"), box.git("rev-list", "--count", "--all")], [
    "1\n",
    "1\n",
    "1",
  ]);
});

Deno.test("--use-worktree puts everyone in one existing checkout", async () => {
  using box = await teamBox();
  box.git("worktree", "add", "-q", `${box.root}/shared`);
  await box.ok(`teams c u --use-worktree ${box.root}/shared`);
  await box.add("a", WRITE, "", "u");
  await box.ok("teams start u --watch");
  assert.deepEqual((await box.json("teams ls")).teams.map(({ team }) => team), ["U", "T"]);
  await box.ok("teams d u");
  assert.ok(exists(`${box.root}/shared/a.txt`));
});

Deno.test("add refuses what it cannot honour, and leaves nothing behind", async () => {
  using box = await teamBox("--enable-worktrees");
  install(box, "claude", "codex", "kimi");
  assert.equal((await box.json('teams a t claude@1.2 "Audit" --name one')).mode, "plan");
  await box.ok('teams add t claude "Owns: src/ui/*" --name two --worktree ui --mode edit');
  const before = [await box.json("ledger verify"), box.git("branch")];
  for (
    const [line, code] of [
      ['kimi "Auth"', "mode-not-enforceable"],
      ['grok "API" --mode edit', "harness-not-installed"],
      ['claude "Third" --mode edit', "roster-guard"],
      ['codex "Same" --name one --mode edit', "name-taken"],
      ['codex "Same" --worktree ui --mode edit', "worktree-taken"],
      ['codex "Late" --after nobody --mode edit', "unknown-dependency"],
      ['codex "Far" --remote-cwd /srv', "no-remote-cwd"],
      ['codex "Lost" --cwd missing', "no-folder"],
      ['codex "Who" --profile nobody', "unknown-profile"],
      ['codex "Where" --device nowhere', "unknown-device"],
      ['codex " " --mode edit', "empty-text"],
    ]
  ) assert.equal((await box.json(`teams add t ${line}`)).error?.code, code, line);
  assert.equal((await box.json("teams create t")).error.code, "team-exists");
  assert.deepEqual([await box.json("ledger verify"), box.git("branch")], before);
  await box.ok('teams add t claude "Third. single-harness: only it reads PDFs"');
});

Deno.test("a pool and a pinned device are recorded, and need no harness on this machine", async () => {
  using box = await teamBox();
  for (const device of ["zion", "yosemite-s0"]) await box.ok(`devices add ${device} --exec env`);
  await box.ok("teams create feat --devices zion,yosemite-s0 --repo https://github.com/you/repo.git");
  await box.ok('teams add feat grok "..." --name w1 --mode edit');
  await box.ok('teams add feat claude "..." --name w2 --device yosemite-s0');
  const pool = await (await box.team("feat")).read((state) => state.get(DEVICE_POOL, DEVICE_POOL_ID));
  assert.deepEqual([pool.devices, pool.repo], [["zion", "yosemite-s0"], "https://github.com/you/repo.git"]);
  assert.deepEqual((await box.json("teams status feat")).teammates.map(({ device }) => device), [null, "yosemite-s0"]);
});

Deno.test("stop leaves no process and removes a clean worktree; resume goes on in the same folder", async () => {
  using box = await teamBox("--enable-worktrees");
  await box.add("a", HANG_ONCE);
  await box.ok("teams start t");
  await eventually(() => box.hasOutput("pid"));
  assert.deepEqual((await box.json("teams active")).teammates.map(({ name }) => name), ["a"]);
  assert.match(await box.exits(1, "teams rm t a"), /is running/);
  await box.ok("teams stop t a");
  assert.equal(isRunning(box.output("pid")), false);
  assert.deepEqual([await box.states(), exists(box.output("a.1.cwd").trim())], [{ a: "stopped" }, false]);
  assert.match(await box.ok('teams resume t a "carry on" --wait 30'), /answered\n {2}a did 2/);
  await box.settled("a", 2);
  assert.equal(box.output("a.2.cwd"), box.output("a.1.cwd"));
  assert.equal(box.git("show", "agents/a:a.txt"), "2");

  await box.ok("teams remove t a");
  assert.deepEqual([await box.states(), [...Deno.readDirSync(`${(await box.team()).paths.runtime}/Logs`)]], [{}, []]);
  assert.equal(box.git("show", "agents/a:a.txt"), "2");
});

Deno.test("disband ends everything and keeps commits, uncommitted edits and the records", async () => {
  using box = await teamBox("--enable-worktrees");
  await box.add("done");
  await box.add("busy", `echo half > half.txt; ${HANG_ONCE}`, "--after done");
  await box.add("never", WRITE, "--after busy");
  const started = box.run("teams start t --watch");
  await eventually(() => box.hasOutput("pid"));
  const { records } = await box.json("teams disband t");
  await started;
  assert.equal(isRunning(box.output("pid")), false);
  assert.equal(box.git("branch", "--format=%(refname:short)"), "agents/busy\nagents/done\nmain");
  assert.ok(exists(`${box.output("busy.1.cwd").trim()}/half.txt`) && exists(`${records}/Ledger.jsonl`));
  assert.deepEqual((await box.json("teams list")).teams, []);
  await box.ok("teams create t");
});

Deno.test("doctor tells what is installed, and fails on a missing harness or an edited ledger", async () => {
  using box = await teamBox();
  install(box, "claude", "kimi");
  await box.ok('teams add t claude "Audit"');
  const found = (await box.json("teams doctor")).harnesses.filter(({ installed }) => installed);
  assert.deepEqual(found.map((h) => [h.name, h.version, h.tested]), [["claude", "1.2.3", true], [
    "kimi",
    "1.2.3",
    false,
  ]]);
  await box.ok(["doctor", "--workspace", box.project], { cwd: box.root });
  await box.ok("doctor", { cwd: box.root });
  Deno.removeSync(`${box.bin}/claude`);
  assert.match(await box.exits(1, "doctor"), /failed +agents +claude is not installed/);
  const { ledger } = (await box.team()).paths;
  Deno.writeTextFileSync(ledger, Deno.readTextFileSync(ledger).replace("Audit", "Idiot"));
  assert.match(await box.exits(1, "doctor"), /failed +ledger/);
});

Deno.test("exec runs one agent with no team, and ends one that never speaks", async () => {
  using box = new Sandbox();
  const run = await box.run(`exec command - --mode edit --command "tr a-z A-Z"`, { stdin: "$(hello)" });
  assert.deepEqual([run.code, run.stdout, [...Deno.readDirSync(box.project)]], [0, "$(HELLO)\n", []]);
  assert.match(await box.exits(1, 'exec command go --mode edit --command "exit 7"'), /code 7/);
  assert.match(await box.exits(1, "exec command go --command true"), /read-only/);
  box.write({ claude: "#!/bin/sh\nexec sleep 300\n" }, box.bin);
  assert.match(await box.exits(1, "exec claude go", { env: { TEAMWORK_STALL_SECONDS: "0.2" } }), /gave no output/);
});

Deno.test("a mistyped teammate is answered with the command that adds one", async () => {
  using box = await teamBox();
  await box.add("a");
  assert.match(await box.exits(1, "teams stop t b"), /The team has a\. .* teamwork teams add T HARNESS/);
});
