import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Refusal } from "../../lib/engine/refusal.ts";
import { TASKS } from "../../lib/engine/task.ts";
import { readLines } from "../../lib/store/ledger-lines.ts";
import { repairLedger, verifyLedger } from "../../lib/store/ledger-repair.ts";
import { readSections } from "../../lib/store/python/sections.ts";
import { grammarOf, inline, writeSection } from "../../lib/store/views/markdown.ts";
import { Sandbox } from "../support/sandbox.ts";
import { FOLDER, TEAM_FILES, writePythonWorkspace } from "./python-workspace.ts";
import { addTasks, bareTeam, recordsOf } from "./support.ts";

const SCALE = Number(Deno.env.get("FUZZ_SCALE") ?? 1);
const runs = (count) => ({ numRuns: count * SCALE });

const PIECES =
  "\n|\r\n|\r|\x85|\u2028|\x1c|## |##|### |- |: |·| |\t|\0|\ufeff|\ud800|T-1|M-0001|status|done|<|,|@|9999999999999999999";
const hostile = fc.array(fc.oneof(fc.constantFrom(...PIECES.split("|")), fc.string({ unit: "binary", maxLength: 3 })))
  .map((pieces) => pieces.join(""));

Deno.test("whatever a record holds, it is read back as that one record with those fields", () => {
  const section = fc.record({ label: hostile, values: fc.array(hostile), items: fc.array(hostile), body: hostile });
  const property = fc.property(fc.constantFrom("body", "lists"), fc.array(section), (layout, given) => {
    const grammar = grammarOf("T-\\d+", layout);
    const text = given.map(({ label, values, items, body }, n) => {
      const rest = layout === "body" ? { body } : { parts: [["notes", items]] };
      return writeSection({ id: `T-${n}`, label, fields: values.map((value) => ["status", value]), ...rest }, grammar);
    }).join("\n");
    assert.deepEqual(
      readSections(text, grammar).map(({ id, label, fields, parts }) => [id, label, fields, parts[0]?.[1].length]),
      given.map(({ label, values, items }, n) => [
        `T-${n}`,
        inline(label).trim(),
        values.map((value) => ["status", inline(value).trim()]),
        layout === "lists" ? items.length : undefined,
      ]),
    );
  });
  fc.assert(property, runs(300));
});

Deno.test("a workspace with noise in its files is imported, and its export can be written", async () => {
  const noise = fc.array(fc.record({ at: fc.nat(), drop: fc.nat(12), text: hostile }), { minLength: 1, maxLength: 12 });
  const paths = Object.keys(TEAM_FILES);
  const property = fc.asyncProperty(fc.tuple(...paths.map(() => noise)), async (noises) => {
    using box = new Sandbox();
    writePythonWorkspace(box);
    paths.forEach((path, index) => {
      const spoil = (old, { at, drop, text }) =>
        old.slice(0, at % old.length) + text + old.slice(at % old.length + drop);
      box.write({
        [`${FOLDER}/${path}`]: noises[index].reduce((old, change) => spoil(`${old} `, change), TEAM_FILES[path]),
      });
    });
    assert.doesNotMatch(await box.ok("export out"), /out of date/);
    await box.ok("ledger verify");
  });
  await fc.assert(property, { ...runs(10), endOnFailure: true });
});

Deno.test("lines are streamed as they are, across chunk boundaries", () => {
  using box = new Sandbox();
  const line = fc.tuple(fc.constantFrom("a", "é", "🚀"), fc.oneof(fc.nat(9), fc.nat(300_000))).map(([text, n]) =>
    text.repeat(n)
  );
  const property = fc.property(fc.array(line, { maxLength: 5 }), (lines) => {
    const text = lines.join("\n");
    box.write({ file: text });
    const read = [...readLines(`${box.project}/file`)];
    assert.ok(read.map((line) => line.text + (line.terminated ? "\n" : "")).join("") === text);
    assert.equal(read.at(-1)?.end ?? 0, new TextEncoder().encode(text).length);
  });
  fc.assert(property, runs(30));
});

/** Every place in a JSON value, as its holder and key. */
function places(value) {
  if (value === null || typeof value !== "object") return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]);
}

Deno.test("a ledger with changed bytes or values gives the same state or a refusal, and can be repaired", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await addTasks(team, "one", { title: "two", deps: ["T-0001"] });
  await box.ok("remember developer note");
  await box.ok("task next developer");
  const [ledger, head] = [team.paths.ledger, team.paths.head].map((path) => Deno.readFileSync(path));
  const records = recordsOf(team);
  const tasks = await team.read((state) => state.list(TASKS));

  const bytesChanged = fc.tuple(fc.nat(ledger.length - 1), fc.nat(20), fc.uint8Array({ maxLength: 4 }))
    .map(([at, drop, bytes]) => Uint8Array.from([...ledger].toSpliced(at, drop, ...bytes)));
  const valueChanged = fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 2 })).map(([at, value]) => {
    const copy = structuredClone(records);
    const [holder, key] = places(copy).at(at % places(copy).length);
    holder[key] = value;
    return new TextEncoder().encode(copy.map((record) => `${JSON.stringify(record)}\n`).join(""));
  });
  const property = fc.asyncProperty(fc.oneof(bytesChanged, valueChanged), async (bytes) => {
    Deno.writeFileSync(team.paths.ledger, bytes);
    Deno.writeFileSync(team.paths.head, head);
    const { ok } = await verifyLedger(team);
    const answer = team.replay((state) => state.list(TASKS));
    if (ok) return assert.deepEqual(await answer, tasks);
    await assert.rejects(answer, { code: "ledger-damaged" });
    const refusal = await repairLedger(team, { who: {}, reason: "fuzz" }).then(() => null, (error) => error);
    if (refusal instanceof Refusal && refusal.code === "newer-format") return;
    assert.ifError(refusal);
    assert.deepEqual((await verifyLedger(team)).damage, []);
    await team.read((state) => state.count(TASKS));
  });
  await fc.assert(property, { ...runs(60), endOnFailure: true });
});
