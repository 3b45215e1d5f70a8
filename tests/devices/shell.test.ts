import assert from "node:assert/strict";
import * as fc from "fast-check";
import { withoutCredentials } from "../../lib/git/remotes.ts";
import { connect } from "../../lib/harness/devices/connection.ts";
import { spawnIn } from "../../lib/harness/devices/process.ts";
import { Sections } from "../../lib/harness/devices/sections.ts";
import { collectOutput, writeInput } from "../../lib/platform/process.ts";
import { isRunning } from "../support/crew.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { HOSTILE } from "./support.ts";

const open = (box, exec = "sh") => connect({ name: "d", exec, capacity: 1 }, box.env, AbortSignal.timeout(30_000));
const start = (box, { shell }, argv, env = {}) =>
  spawnIn(shell, argv, { cwd: box.project, env, mark: crypto.randomUUID(), spool: `${box.root}/spool` });

Deno.test("sections come out whole however the stream is cut", async () => {
  const bytes = fc.array(fc.constantFrom(0x1e, 0x0a, 0x77, 0x30, 0));
  await fc.assert(fc.asyncProperty(fc.array(bytes), fc.integer({ min: 1, max: 9 }), async (parts, size) => {
    const all = parts.flatMap((part, index) => [...part, ...new TextEncoder().encode(`\x1ewww!${index}\n`)]);
    const chunks = Array.from(
      { length: Math.ceil(all.length / size) },
      (_, at) => all.slice(at * size, at * size + size),
    );
    const sections = new Sections(ReadableStream.from(chunks.map((chunk) => Uint8Array.from(chunk))), "www!");
    for (const [index, part] of parts.entries()) {
      const taken = [];
      assert.equal(await sections.next((piece) => taken.push(...piece)), index);
      assert.deepEqual(taken, part);
    }
    assert.equal(await sections.next(assert.fail), undefined);
  }));
});

for (const prefix of ["sh", "bash", "echo Welcome; env"]) {
  Deno.test(`arguments, variables, every byte and the exit code pass through the prefix "${prefix}"`, async () => {
    using box = new Sandbox();
    await using connection = await open(box, prefix);
    const script = 'printf %s "$1"; printf %s "$TEXT" >&2; exit 7';
    const echoed = await collectOutput(
      start(box, connection, ["sh", "-c", script, "-", HOSTILE], { TEXT: HOSTILE }),
      30_000,
    );
    assert.deepEqual(echoed, { code: 7, stdout: HOSTILE, stderr: HOSTILE });

    const input = Uint8Array.from({ length: 70_000 }, (_, at) => at * 7 + (at >> 8));
    const cat = start(box, connection, ["cat"]);
    writeInput(cat.stdin, input);
    assert.deepEqual(await new Response(cat.stdout).bytes(), input);
    assert.equal((await cat.status).code, 0);
    assert.deepEqual([...Deno.readDirSync(box.project)], []);
  });
}

Deno.test("input that a program never read is not run by the shell", async () => {
  using box = new Sandbox();
  await using connection = await open(box);
  const input = `\ntouch '${box.project}/pwned'\n`.repeat(3000);
  assert.equal((await collectOutput(start(box, connection, ["true"]), 30_000, input)).code, 0);
  assert.equal(await connection.shell.call(["ls", box.project]), "");
});

Deno.test("a stop ends a program that reads nothing, and descendants that hide or ignore it", async () => {
  using box = new Sandbox();
  await using connection = await open(box);
  const script = `(setsid sh -c 'echo $$ >> pids; exec sleep 300' &)
    (env -i /bin/sh -c 'trap "" TERM; echo $$ >> pids; while :; do ${box.bin}/sleep 1; done' &)
    echo $$ >> pids; exec sleep 300`;
  box.write({ pids: "" });
  const tree = start(box, connection, ["sh", "-c", script]);
  await writeInput(tree.stdin, "x".repeat(200_000));
  const pids = () => box.read("pids").split("\n").filter(Boolean);
  await eventually(() => pids().length === 3);
  await tree.stop();
  assert.deepEqual(await Promise.all(pids().map(isRunning)), [false, false, false]);
  assert.equal(await connection.shell.call(["echo", "still here"]), "still here\n");
});

Deno.test("a repository's address loses its secrets on the way to a device", () => {
  assert.deepEqual(
    [
      "https://me:secret@example.com/r.git",
      "https://token@example.com/r?key=1",
      "ssh://git@example.com/r",
      "git@example.com:r",
      "/a b",
    ]
      .map(withoutCredentials),
    ["https://example.com/r.git", "https://example.com/r", "ssh://git@example.com/r", "git@example.com:r", "/a b"],
  );
});
