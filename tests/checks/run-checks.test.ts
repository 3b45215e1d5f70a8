import assert from "node:assert/strict";
import { hashFile } from "../../lib/checks/artifacts.ts";
import { ranNoTests } from "../../lib/checks/no-tests.ts";
import { outputTail } from "../../lib/checks/output.ts";
import { runChecks } from "../../lib/checks/run-checks.ts";
import { setPolicy } from "../../lib/engine/policy.ts";
import { exists, readText } from "../../lib/platform/files.ts";
import { selfCommand } from "../../lib/platform/self.ts";
import { isRunning } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";
import { counter, project } from "./support.ts";

const check = async (box, command, more) =>
  (await runChecks(await box.team(), { commands: [command], commit: "main", ...more }))[0];
const policy = async (box, fields) => (await box.team()).write({}, (draft) => setPolicy(draft, fields));

Deno.test("checks run on the commit, each in a clean checkout, and stop at the first red", async () => {
  using box = await project();
  box.write({ "app.txt": "uncommitted\n" });
  const team = await box.team();
  const commands = ["grep one app.txt && touch left", "echo looking >&2; test -f left", "true"];
  const results = await runChecks(team, { commands, commit: "main" });
  assert.deepEqual(results.map(({ outcome, exitCode }) => [outcome, exitCode]), [["pass", 0], ["fail", 1]]);
  assert.deepEqual([results[0].commit, results[0].tree], box.git("rev-parse", "main", "main^{tree}").split("\n"));
  assert.equal(outputTail(team, results[1]), "looking");
  const { path, ...digest } = results[1].output;
  assert.deepEqual(await hashFile(`${box.project}/${path}`), digest);
  await assert.rejects(check(box, "true", { commit: "nowhere" }), { code: "unknown-revision" });
});

Deno.test("a check that could not run, or ran no test, is not a pass", async () => {
  using box = await project({ "a_test.js": "Deno.test('one', () => {});" });
  for (const command of ["no-such-runner", "./a_test.js", "deno test --filter none"]) {
    assert.equal((await check(box, command)).outcome, "unrunnable", command);
  }
  assert.equal((await check(box, "deno test")).outcome, "pass");
  assert.equal((await check(box, "true", { commit: undefined, cwd: `${box.root}/gone` })).outcome, "unrunnable");
  await policy(box, { setup: "echo broken; false" });
  const executed = await check(box, "true");
  assert.equal(executed.outcome, "unrunnable");
  assert.match(outputTail(await box.team(), executed), /setup command failed[^]*broken/);
  assert.ok(!ranNoTests("test result: ok. 3 passed; 0 failed\ntest result: ok. 0 passed; 0 failed"));
});

Deno.test("a pass is reused only for the same tree and command, and a red run withdraws it", async () => {
  using box = await project();
  const runs = counter(box);
  const command = `${runs.command}; test ! -f '${box.root}/broken'`;
  await check(box, command);
  box.git("commit", "-q", "--allow-empty", "-m", "same tree");
  assert.equal((await check(box, command)).commit, box.git("rev-parse", "main"));
  assert.equal(runs.count(), 1);
  await check(box, `${command} # another`);
  box.commit({ "app.txt": "two" });
  await check(box, command);
  assert.equal(runs.count(), 3);
  box.write({ broken: "" }, box.root);
  await check(box, command, { reuse: false });
  assert.equal((await check(box, command)).outcome, "fail");
});

Deno.test("red then green is flaky, and a retry gains nothing from the first run's files", async () => {
  using box = await project(undefined, ["--retries", "1"]);
  const once = (file) => `test -f '${file}' || { touch '${file}'; exit 1; }`;
  const { outcome, flaky } = await check(box, once(`${box.root}/seen`));
  assert.deepEqual([outcome, flaky], ["pass", true]);
  assert.equal((await (await box.team()).read((state) => state.events({ actionPrefix: "check.flaky" }))).length, 1);
  const runs = counter(box);
  assert.equal((await check(box, `${runs.command}; ${once("seen")}`)).outcome, "fail");
  assert.equal(runs.count(), 2);
});

Deno.test("a check has no key and no identity, but a temporary folder and a port", async () => {
  using box = await project();
  const secrets = ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "GROQ_API_KEY", "GH_TOKEN", "TEAMWORK_TASK_KEY"];
  Object.assign(box.env, Object.fromEntries(secrets.map((name) => [name, "withheld"])), { DATABASE_URL: "kept" });
  const output = box.read((await check(box, 'env; touch "$TMPDIR/file"')).output.path);
  assert.doesNotMatch(output, /withheld/);
  assert.match(output, /^DATABASE_URL=kept$/m);
  assert.ok(Number(/^PORT=(\d+)$/m.exec(output)[1]) > 1023);
  assert.ok(!exists(/^TMPDIR=(.+)$/m.exec(output)[1]));
});

Deno.test("a flood of output is cut to its end", async () => {
  using box = await project();
  const executed = await check(box, "yes | head -c 20000000; echo the end; false");
  assert.ok(executed.output.bytes < 300_000);
  assert.match(box.read(executed.output.path), /^\[\d+ earlier bytes left out\]/);
  const tail = outputTail(await box.team(), executed);
  assert.ok(tail.endsWith("the end") && tail.length < 1000);
});

Deno.test("all that a check started ends with it: on exit, on time-out and on abort", async () => {
  using box = await project();
  await policy(box, { checkTimeoutSeconds: 1 });
  const daemon = (name) => `setsid sleep 300 & echo $! > '${box.root}/${name}'`;
  const abort = new AbortController();
  const aborted = assert.rejects(check(box, `${daemon("c")}; wait`, { signal: abort.signal }), /enough/);
  await eventually(() => readText(`${box.root}/c`));
  abort.abort(new Error("enough"));
  await aborted;
  assert.equal((await check(box, daemon("a"))).outcome, "pass");
  assert.equal((await check(box, `trap 'exit 0' TERM; ${daemon("b")}; wait`)).outcome, "timeout");
  assert.deepEqual(["a", "b", "c"].filter((name) => isRunning(readText(`${box.root}/${name}`))), []);
});

Deno.test("checks queue for a place, and the wait is not on their clock", async () => {
  using box = await project();
  await policy(box, { checkPlaces: 1, checkTimeoutSeconds: 2 });
  const alone = (n) => `mkdir '${box.root}/busy' && sleep 0.6 && rm -r '${box.root}/busy' # ${n}`;
  const results = await Promise.all([1, 2, 3, 4].map((n) => check(box, alone(n))));
  assert.deepEqual(results.map(({ outcome }) => outcome), ["pass", "pass", "pass", "pass"]);
});

Deno.test("a place is held across processes, and a killed process leaves neither it nor its check", async () => {
  using box = await project();
  await policy(box, { checkPlaces: 1 });
  await box.ok(["criteria", "add", "--text", "slow", "--check", `echo $$ > '${box.root}/pid'; sleep 300`]);
  const [program, ...args] = [...selfCommand(), "verify"];
  const options = { args, cwd: box.project, env: box.env, clearEnv: true, stdout: "null", stderr: "null" };
  await using other = new Deno.Command(program, options).spawn();
  const orphan = await eventually(() => readText(`${box.root}/pid`));
  await assert.rejects(check(box, "true", { signal: AbortSignal.timeout(200) }), { name: "TimeoutError" });
  other.kill("SIGKILL");
  assert.equal((await check(box, "true")).outcome, "pass");
  assert.ok(!isRunning(orphan));
});
