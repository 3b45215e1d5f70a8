// Runs in a mount namespace of its own, where TMPDIR is a small file system that it may fill and remount.
import assert from "node:assert/strict";
import { writeAll } from "../../lib/platform/files.ts";
import { bareTeam, edit, titles } from "../store/support.ts";
import { Sandbox } from "../support/sandbox.ts";

const [disk, ...freeBytes] = Deno.args;
const box = Sandbox.repository();
const team = await bareTeam(box);
const acknowledged = [];
let refused = 0;

function fillDisk(leave) {
  using filler = Deno.openSync(`${disk}/filler`, { write: true, create: true });
  assert.throws(() => writeAll(filler, new Uint8Array(16 << 20)), { code: "ENOSPC" });
  filler.truncateSync(Math.max(filler.statSync().size - leave, 0));
}

function remount(mode) {
  const { success, stderr } = new Deno.Command("mount", { args: ["-o", `remount,bind,${mode}`, disk] }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
}

async function tryToAdd(title, bodyLength) {
  const before = Deno.readFileSync(team.paths.ledger);
  const result = await box.json(["task", "add", "developer", title, "--body", "x".repeat(bodyLength)]);
  if (result.task) acknowledged.push(title);
  else {
    refused++;
    assert.equal(result.error.code, "disk", result.error.message);
    assert.ok(Deno.statSync(team.paths.ledger).size <= before.length, "a refused command left bytes behind");
  }
  assert.deepEqual(await titles(box), acknowledged);
  return result;
}

for (const [round, leave] of freeBytes.map(Number).entries()) {
  if (round % 3 === 2) edit(team.paths.ledger, (text) => `${text}{"torn`);
  for (const bodyLength of [0, 6000, 0]) {
    // Each time, because an index that fails is deleted, which frees space.
    fillDisk(leave);
    await tryToAdd(`task ${acknowledged.length + refused}`, bodyLength);
  }
  await box.ok("ledger verify");
  Deno.removeSync(`${disk}/filler`);
  assert.ok((await tryToAdd(`after ${round}`, 0)).task);
}
assert.ok(refused > 0, "the disk was never full");
const summary = `full: ${acknowledged.length} writes kept, ${refused} refused without a trace`;

const STATES = [
  () => {},
  () => edit(team.paths.ledger, (text) => `${text}{"torn`),
  () => Deno.removeSync(team.paths.runtime, { recursive: true }),
];
for (const prepare of STATES) {
  prepare();
  remount("ro");
  assert.match((await tryToAdd("read-only", 0)).error.message, /Read-only/);
  await box.ok("ledger verify");
  await team.replay(() => {});
  remount("rw");
}
assert.ok((await tryToAdd("writable again", 0)).task);
assert.throws(() => Deno.statSync(`${team.paths.folder}/SetAside`), Deno.errors.NotFound);
console.log(`${summary}; read-only: reads work in ${STATES.length} states, writes are refused`);
