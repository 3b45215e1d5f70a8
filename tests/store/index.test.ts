import assert from "node:assert/strict";
import * as fc from "fast-check";
import { kind, patch, put, remove } from "../../lib/engine/state.ts";
import { PRIORITIES, satisfies, STATUSES, summarise, SUMMARY_FIELDS, TASKS } from "../../lib/engine/task.ts";
import { Sandbox } from "../support/sandbox.ts";
import { addTasks, bareTeam } from "./support.ts";

const GARBLING = {
  deleted: (path) => Deno.removeSync(path),
  emptied: (path) => Deno.truncateSync(path),
  halved: (path) => Deno.truncateSync(path, Deno.statSync(path).size / 2),
  overwritten: (path) => Deno.writeFileSync(path, crypto.getRandomValues(new Uint8Array(20_000))),
  "given a journal of noise": (path) => Deno.writeFileSync(`${path}-journal`, new Uint8Array(999).fill(7)),
  "replaced by a folder": (path) => (Deno.removeSync(path), Deno.mkdirSync(`${path}/x`, { recursive: true })),
  // SQLite has no checksums, so it would serve this.
  "changed inside a row": (path) => {
    const bytes = Deno.readFileSync(path);
    const text = new TextDecoder("latin1").decode(bytes);
    for (const { index } of text.matchAll(/needle/g)) bytes[index] = 78;
    assert.notDeepEqual(bytes, Deno.readFileSync(path));
    Deno.writeFileSync(path, bytes);
  },
};

for (const [name, garble] of Object.entries(GARBLING)) {
  Deno.test(`an index that is ${name} changes no answer`, async () => {
    using box = new Sandbox();
    const team = await bareTeam(box);
    await addTasks(team, "needle", { title: "b \ud800", deps: ["T-0001"], tags: ["x"] }, "c", "gone");
    await box.ok("task next developer");
    await box.ok("task rm developer T-0004 --force tidy");
    const questions = [
      "task list",
      "task show T-0001",
      "task show T-0002",
      "task next developer --peek",
      "ledger show",
    ];
    const answers = () => Promise.all(questions.map((question) => box.ok(`--json ${question}`)));
    const before = await answers();
    garble(team.paths.index);
    assert.deepEqual(await answers(), before);
    assert.equal((await box.json("task next developer")).tasks[0].title, "c");
    assert.equal((await box.json("task add developer new")).task.id, "T-0005");
  });
}

Deno.test("an untouched index is reused, and a rule that throws leaves no trace in it", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  using index = Deno.openSync(team.paths.index);
  const failing = team.write({}, (draft) => {
    draft.record({ action: "x", target: "x" }, put(kind("note"), "N-7", {}));
    throw new Error("no");
  });
  await assert.rejects(failing, /no/);
  await addTasks(team, "one");
  assert.equal(await team.read((state) => state.nextId(kind("note"), "N")), "N-0001");
  assert.equal(index.statSync().nlink, 1);
});

Deno.test("every query agrees with a plain model after random changes, also when rebuilt", async () => {
  using box = new Sandbox();
  const ref = fc.integer({ min: 0, max: 11 }).map((number) => `t${number}`);
  const role = fc.constantFrom("developer", "reviewer");
  const status = fc.oneof(fc.constant("todo"), fc.constantFrom(...STATUSES));
  const dependency = fc.record({ task: ref, until: fc.constantFrom("done", "review", "started") });
  const step = fc.record({
    op: fc.constantFrom("put", "put", "patch", "delete"),
    ref,
    role,
    status,
    priority: fc.constantFrom(...PRIORITIES),
    claimedBy: fc.constantFrom(null, "a"),
    deps: fc.uniqueArray(dependency, { maxLength: 2, selector: ({ task }) => task }),
  });
  const filter = fc.record({
    role,
    status: fc.oneof(status, fc.subarray([...STATUSES])),
    agent: fc.constant("a"),
    ready: fc.boolean(),
    order: fc.constantFrom("oldest", "newest", "priority"),
    limit: fc.nat(4),
  }, { requiredKeys: [] });

  const expected = (model, { role, status, agent, ready, order }) => {
    const isReady = (task) =>
      task.status === "todo" && task.deps.every((dep) => satisfies(dep.until, model.get(dep.task)?.status ?? null));
    const tasks = [...model.values()].filter((task) =>
      (role ?? task.role) === task.role && [status ?? task.status].flat().includes(task.status) &&
      (agent ?? task.claimedBy) === task.claimedBy && (!ready || isReady(task))
    );
    if (order === "priority") tasks.sort((one, other) => one.priority.localeCompare(other.priority));
    return order === "newest" ? tasks.reverse() : tasks;
  };
  let teams = 0;
  const many = (arbitrary) => fc.array(arbitrary, { minLength: 30, maxLength: 60 });
  const property = fc.asyncProperty(many(step), many(filter), async (steps, filters) => {
    const team = await bareTeam(box, `Team${teams++}`);
    const model = new Map();
    const check = (state) => {
      for (const filter of filters) {
        const all = expected(model, filter);
        const wanted = all.slice(0, filter.limit || undefined).map(({ ref, claimedBy }) => ({ ref, claimedBy }));
        assert.deepEqual(state.list(TASKS, filter).map(({ ref, claimedBy }) => ({ ref, claimedBy })), wanted);
        assert.deepEqual(state.pick(TASKS, ["ref", "claimedBy"], filter), wanted);
        assert.deepEqual(state.pick(TASKS, SUMMARY_FIELDS, filter), state.list(TASKS, filter).map(summarise));
        assert.equal(state.count(TASKS, { ...filter, limit: 0 }), all.length);
      }
    };
    await team.write({}, (draft) => {
      for (const { op, ...fields } of steps) {
        const { ref, status } = fields;
        const task = { ...fields, id: ref, title: ref, deps: fields.deps.filter((dep) => dep.task !== ref) };
        const change = { put: put(TASKS, ref, task), patch: patch(TASKS, ref, { status }), delete: remove(TASKS, ref) };
        draft.record({ action: op, target: ref }, change[op]);
        if (op === "put") model.set(ref, task);
        else if (op === "delete") model.delete(ref);
        else if (model.has(ref)) model.get(ref).status = status;
      }
      check(draft);
    });
    await team.read(check);
    await team.replay(check);
  });
  await fc.assert(property, { numRuns: 12 });
});

Deno.test("pick fills in defaults, and a limit works on kinds with no role or status", async () => {
  using box = new Sandbox();
  const team = await bareTeam(box);
  await addTasks(team, "one", { title: "two", review: false });
  const NOTES = kind("note");
  await team.write(
    {},
    (draft) => [1, 2, 3].forEach((n) => draft.record({ action: "n", target: "" }, put(NOTES, `${n}`, { n }))),
  );
  await team.read((state) => {
    assert.deepEqual(state.pick(TASKS, ["title", "review"]), [{ title: "one", review: true }, {
      title: "two",
      review: false,
    }]);
    assert.deepEqual(state.pick(TASKS, ["title"]), [{ title: "one" }, { title: "two" }]);
    assert.deepEqual(state.list(NOTES, { order: "newest", limit: 2 }), [{ n: 3 }, { n: 2 }]);
  });
});
