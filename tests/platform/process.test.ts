import assert from "node:assert/strict";
import {
  currentProcess,
  findExecutable,
  isAlive,
  runProcess,
  shellCommand,
  shellQuote,
  spawnDetached,
  spawnTree,
  stopTree,
} from "../../lib/platform/process.ts";
import { listProcesses } from "../../lib/platform/process-table.ts";

const here = { cwd: Deno.cwd(), env: { PATH: "/usr/bin:/bin" } };
const posix = { ignore: Deno.build.os === "windows" };
const linux = { ignore: Deno.build.os !== "linux" };
const running = (pid) => listProcesses(pid).length > 0;

/** Starts a script and waits until it has printed that many pids. */
async function treeWithPids(script, count) {
  const tree = spawnTree(shellCommand(script), here);
  let text = "";
  for await (const chunk of tree.stdout.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.split("\n").length > count) break;
  }
  await Promise.all([tree.stdin.close(), tree.stderr.cancel()]);
  return { tree, pids: text.trim().split("\n").map(Number) };
}

Deno.test("a process is known by pid and start time", () => {
  assert.ok(isAlive(JSON.parse(JSON.stringify(currentProcess()))));
  assert.ok(!isAlive({ pid: Deno.pid, started: `${currentProcess().started}1` }));
});

Deno.test("runProcess passes input, output, the exit code and only the given environment", posix, async () => {
  const result = await runProcess(shellCommand('cat; echo "$HOME|$A" >&2; exit 3'), {
    ...here,
    env: { ...here.env, A: "a" },
    stdin: "é".repeat(200_000),
  });
  assert.deepEqual(result, { code: 3, stdout: "é".repeat(200_000), stderr: "|a\n" });
});

Deno.test("runProcess seeks the program on the given PATH", posix, async () => {
  await assert.rejects(runProcess(["ls"], { ...here, env: { PATH: "/nowhere" } }), Deno.errors.NotFound);
  assert.equal(findExecutable("ls", { PATH: "/nowhere" }), undefined);
  assert.match(findExecutable("ls", here.env), /bin\/ls$/);
});

Deno.test("a time-out ends the command's children too", posix, async () => {
  const result = await runProcess(shellCommand("sleep 60 & echo $!; wait"), { ...here, timeoutMs: 300 });
  assert.ok(result.timedOut && result.code !== 0);
  assert.ok(!running(Number(result.stdout)));
});

Deno.test("shellQuote keeps any text one word", posix, async () => {
  const words = ["", "a b", "it's", "$(echo no)`x`", "line\nbreak", "*", "~", "A=b", "\\"];
  const { stdout } = await runProcess(shellCommand(`printf '%s|' ${words.map((w) => shellQuote(w)).join(" ")}`), here);
  assert.equal(stdout, words.join("|") + "|");
});

Deno.test(
  "stop ends children that detach, lose their parent, clear their environment or ignore TERM",
  linux,
  async () => {
    const stranger = await treeWithPids("echo $$; exec sleep 60", 1);
    const child = "sh -c 'echo $$; exec sleep 60'";
    const { tree, pids } = await treeWithPids(
      `(setsid ${child} &); (env -i ${child} &); setsid env -i ${child} & (trap '' TERM; ${child}) & wait`,
      4,
    );
    assert.deepEqual(pids.map(running), [true, true, true, true]);
    await tree.stop(100);
    assert.deepEqual(pids.filter(running), []);
    assert.equal((await tree.status).signal, "SIGTERM");
    assert.ok(isAlive(stranger.tree.id));
    await stranger.tree.stop();
    await stranger.tree.status;
  },
);

Deno.test("stopTree finds orphans from a stored id after the root has gone", linux, async () => {
  const { tree, pids } = await treeWithPids("setsid sh -c 'echo $$; exec sleep 60' &", 1);
  await tree.status;
  assert.ok(running(pids[0]));
  assert.deepEqual(await stopTree(JSON.parse(JSON.stringify(tree.id))), []);
  assert.ok(!running(pids[0]));
});

Deno.test("stopTree spares a stranger that has the same pid", posix, async () => {
  const { tree } = await treeWithPids("echo $$; exec sleep 60", 1);
  await stopTree({ pid: tree.id.pid, started: tree.id.started.replace(/\d+$/, "1"), tree: "another" });
  assert.ok(isAlive(tree.id));
  await tree.stop();
  await tree.status;
});

Deno.test("a detached process leaves the tree that started it", {
  ...posix,
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  const id = spawnDetached(["sleep", "60"], { ...here, env: { ...here.env, TEAMWORK_TREE: "outer" } });
  await stopTree({ pid: 2 ** 30, started: currentProcess().started, tree: "outer" });
  assert.ok(isAlive(id));
  await stopTree(id);
  assert.ok(!isAlive(id));
});

Deno.test("64 trees stop together", posix, async () => {
  const trees = await Promise.all(Array.from({ length: 64 }, () => treeWithPids("sleep 60 & echo $!; wait", 1)));
  await Promise.all(trees.map(({ tree }) => tree.stop().then(() => tree.status)));
  assert.deepEqual(trees.flatMap(({ pids }) => pids).filter(running), []);
});
