import assert from "node:assert/strict";
import { sendMessage } from "../../lib/engine/message.ts";
import { enrol } from "../../lib/engine/roster.ts";
import { selfCommand } from "../../lib/platform/self.ts";
import { setUpTeam } from "../../lib/workflow/set-up.ts";
import { isRunning } from "../support/crew.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { HANG_ONCE, teamBox, WRITE } from "./support.ts";

const AWAIT_GO = 'while [ ! -e "$OUT/go" ]; do sleep 0.02; done';
const go = (box) => box.write({ go: "" }, box.env.OUT);

Deno.test("a message that a run could not take stays stored, and is given to the next", async () => {
  using box = await teamBox();
  await box.add("a", `${AWAIT_GO}; ${WRITE}`);
  const started = box.ok("teams start t --watch");
  await eventually(() => box.hasOutput("a.1"));
  assert.equal((await box.json('teams message t a "skip the flaky test"')).route, "steer");
  assert.match(await box.ok("inbox a -n 3"), /user -> a: stored/);
  go(box);
  await started;
  assert.match(box.output("a.2"), /skip the flaky test/);
  assert.match(await box.ok("inbox a -n 3"), /answered[^]*> a did 2/);
});

Deno.test("a follow-up sent while the checks run is still committed", async () => {
  using box = await teamBox("--enable-worktrees");
  await box.add("a", WRITE, `--check 'touch "$OUT/checking"; ${AWAIT_GO}'`);
  const started = box.ok("teams start t --watch");
  await eventually(() => box.hasOutput("checking"));
  await box.ok("send a more");
  go(box);
  await started;
  assert.equal(box.git("show", "agents/a:a.txt"), "1\n2");
});

Deno.test("the user's message reopens a failed teammate, whose follow-up is checked", async () => {
  using box = await teamBox("--enable-worktrees");
  await box.add("a", WRITE, "--check 'grep -q 5 a.txt'");
  await box.exits(1, "teams start t --watch");
  assert.deepEqual(await box.states(), { a: "failed" });
  await box.ok('teams message t a "try again"');
  await box.settled("a", 5);
  assert.deepEqual(await box.states(), { a: "completed" });
});

Deno.test("an agent's message neither undoes a stop nor passes for a member of another team", async () => {
  using box = await teamBox();
  using other = Sandbox.repository();
  await other.ok("init --no-docs --team far --agents developer");
  await box.add("developer");
  await box.add("b");
  await box.ok("stop-agent b");
  const env = { TEAMWORK_AGENT: "developer", TEAMWORK_TEAM: "T", TEAMWORK_PROJECT: box.project };
  assert.equal((await box.json("send b hello", { env })).route, "inbox");
  assert.equal((await box.json("status")).agents[1].state, "stopped");
  assert.match(await box.exits(1, "stop-agent b", { env }), /launched agent cannot/);
  await box.ok(["send", `${other.project}::far/developer`, "hello"], { env });
  const [{ from }] = (await other.json("inbox developer")).messages;
  assert.equal(from, `${box.project}::T/developer`);
  await other.ok(["send", from.replace("developer", "user"), "back"]);
  assert.match(await box.ok("inbox"), /back/);
  await box.exits(2, "send a::b hello");
  await box.exits(3, "send leader anyone --wait 1");
});

Deno.test("past a thousand messages, output is bounded and only what was shown counts as delivered", async () => {
  using box = await teamBox();
  await (await box.team()).write({}, (draft) => {
    enrol(draft, "lead");
    for (let number = 1; number <= 1100; number++) sendMessage(draft, "lead", `note ${number} ${"x".repeat(700)}`);
  });
  const shown = await box.ok("inbox lead");
  assert.ok(shown.length < 10_000 && /note 1100[^]*1090 more/.test(shown));
  assert.match(await box.ok("inbox lead --ack -n 2"), /note 1 [^]*note 2 [^]*1098 more/);
  assert.equal((await box.messages()).filter(({ status }) => status !== "stored").length, 2);
});

Deno.test("an inbox that cannot be read is an error, and a dead holder's lock is no obstacle", async () => {
  using box = await teamBox();
  await box.ok("send user hello");
  const hold =
    "const file = Deno.openSync(Deno.args[0]); file.lockSync(true); console.log(1); setInterval(() => file, 1e6)";
  const holder = new Deno.Command(selfCommand()[0], {
    args: ["eval", hold, (await box.team()).paths.lock],
    stdout: "piped",
  })
    .spawn();
  const reader = holder.stdout.getReader();
  await reader.read();
  const blocked = await box.run("inbox", { env: { TEAMWORK_LOCK_TIMEOUT: "0.1" } });
  holder.kill("SIGKILL");
  await Promise.all([holder.status, reader.cancel()]);
  assert.deepEqual([blocked.code, blocked.stdout], [4, ""]);
  assert.match(await box.ok("inbox"), /hello/);
});

Deno.test("shutdown ends a child team's processes too", async () => {
  using box = await teamBox();
  await box.add("lead");
  const record = { parent: { team: "T", agent: "lead" } };
  await setUpTeam(box.host(), { team: "child" }, { docs: false, git: true, record });
  await box.add("a", HANG_ONCE, "", "child");
  const started = box.exits(1, "teams start child --watch");
  await eventually(() => box.hasOutput("pid"));
  const { teams, leftovers } = await box.json("shutdown --workspace . --team t");
  assert.deepEqual([teams, leftovers, isRunning(box.output("pid"))], [["T", "Child"], [], false]);
  await started;
});

Deno.test("stop-agent ends the processes that a killed supervisor left", async () => {
  using box = await teamBox();
  await box.add("a", HANG_ONCE);
  const [program, ...args] = [...selfCommand(), "teams", "start", "t", "--watch"];
  const child = new Deno.Command(program, { args, cwd: box.project, env: box.env, clearEnv: true, stderr: "null" })
    .spawn();
  await eventually(async () => box.hasOutput("pid") && (await box.states()).a === "working");
  child.kill("SIGKILL");
  await child.status;
  await box.ok("stop-agent a");
  assert.deepEqual([isRunning(box.output("pid")), (await box.runs())[0].status], [false, "stopped"]);
});

Deno.test("a teammate that is stopped before it begins is left out, until it is resumed", async () => {
  using box = await teamBox();
  await box.add("a");
  await box.add("b");
  await box.ok("teams stop t a");
  await box.exits(1, "teams start t --watch");
  assert.deepEqual(await box.states(), { a: "stopped", b: "completed" });
  await box.ok('teams resume t a "mind the edge cases"');
  await box.ok("teams start t --watch");
  assert.match(box.output("a.1"), /mind the edge cases/);
});

Deno.test("a shutdown right after a background start leaves nothing that starts later", async () => {
  using box = await teamBox();
  await box.add("a");
  const isStarting = () =>
    new TextDecoder().decode(new Deno.Command(`${box.bin}/ps`, { args: ["axww", "-o", "args"] }).outputSync().stdout)
      .includes(`${box.project} --team=T`);
  await box.ok("teams start t");
  assert.ok(isStarting());
  await box.ok("shutdown");
  const runs = await box.runs();
  await eventually(() => !isStarting());
  assert.deepEqual(await box.runs(), runs);
});
