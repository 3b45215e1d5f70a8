import assert from "node:assert/strict";
import { addTask } from "../../lib/engine/task-add.ts";
import { TASKS } from "../../lib/engine/task.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("writes that share a transaction each succeed or fail alone, and stay commands of their own", async () => {
  using box = new Sandbox();
  await box.ok("init --no-git");
  const team = await box.team();
  const before = (await box.json("ledger verify")).records;
  const write = (name, ending) =>
    team.write({}, (draft) => {
      if (ending === "reads") return draft.count(TASKS);
      addTask(draft, { role: "developer", title: `${name}1`, key: name });
      addTask(draft, { role: "developer", title: `${name}2`, deps: [name] });
      if (ending === "throws") throw new Error(name);
      return name;
    });
  const outcomes = await Promise.allSettled([
    write("a", "throws"),
    write("b"),
    write("c", "throws"),
    write("", "reads"),
    write("d"),
  ]);
  assert.deepEqual(outcomes.map(({ value, reason }) => value ?? `threw ${reason.message}`), [
    "threw a",
    "b",
    "threw c",
    2,
    "d",
  ]);

  const summary = (
    state,
  ) => [state.list(TASKS).map(({ id, title }) => `${id} ${title}`), state.count(TASKS, { ready: true })];
  const expected = [["T-0001 b1", "T-0002 b2", "T-0003 d1", "T-0004 d2"], 2];
  assert.deepEqual([await team.read(summary), await team.replay(summary)], [expected, expected]);
  const records = Deno.readTextFileSync(team.paths.ledger).trim().split("\n").slice(before).map((line) =>
    JSON.parse(line)
  );
  assert.deepEqual(records.map(({ more = false }) => more), [true, false, true, false]);
});
