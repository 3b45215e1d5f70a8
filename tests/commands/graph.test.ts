import assert from "node:assert/strict";
import * as fc from "fast-check";
import { treeRows } from "../../lib/engine/task-drawing.ts";
import { chainLengths, criticalPath } from "../../lib/engine/task-graph.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("graph marks the longest chain of open tasks in each format, and titles stay text", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs");
  const task = (key, after, title = key) => ({ key, after, title, role: "developer", review: false, checkout: "none" });
  const tasks = [task("a", []), task("b", ["a"], 'Say "x"] <b>\\'), task("c", ["b", "d"]), task("d", [])];
  await box.ok("plan apply -", { stdin: JSON.stringify({ tasks }) });
  assert.equal(
    await box.ok("graph"),
    `├─ * a developer:T-0001 [todo] a
│  └─ * b developer:T-0002 [todo] Say "x"] <b>\\
│     └─ * c developer:T-0004 [todo] c
└─ d developer:T-0003 [todo] d
   └─ c (↑ see above)
* critical path: 3 open tasks
`,
  );
  const mermaid = await box.ok("graph --format mermaid");
  assert.ok(mermaid.includes('t2["b: Say #34;x#34;#93; #60;b#62;#92; (todo)"]:::critical'), mermaid);
  assert.match(mermaid, /t1 ==> t2\n {2}t2 ==> t4\n {2}t3 --> t4/);
  const dot = await box.ok("graph --format dot");
  assert.ok(dot.includes('t2 [label="b: Say \\"x\\"] <b>\\\\ (todo)", color=red'), dot);
  assert.match(dot, /t3 -> t4;/);
  for (const key of "ab") await box.ok(`task set developer ${key} --status done --evidence seen`);
  const { criticalPath, tasks: shown, omitted } = await box.json("graph --limit 3");
  assert.deepEqual(criticalPath, ["developer:T-0003", "developer:T-0004"]);
  assert.deepEqual([shown.map(({ key }) => key), omitted], [["b", "d", "c"], 1]);
});

const graphs = fc.array(fc.uniqueArray(fc.nat(3), { maxLength: 3 }), { maxLength: 60, size: "max" })
  .map((rows) =>
    rows.map((back, i) => ({ ref: `n${i}`, after: back.filter((n) => n < i).map((n) => `n${i - 1 - n}`) }))
  )
  .chain((nodes) => fc.shuffledSubarray(nodes, { minLength: nodes.length }));

Deno.test("a tree draws each task once and each dependency once, however many paths there are", () => {
  fc.assert(fc.property(graphs, (nodes) => {
    const rows = treeRows(nodes);
    const drawn = rows.filter(({ seeAlso }) => !seeAlso).map(({ node }) => node.ref);
    assert.deepEqual(drawn.toSorted(), nodes.map(({ ref }) => ref).toSorted());
    assert.equal(rows.filter(({ branch }) => branch.length > 3).length, nodes.flatMap(({ after }) => after).length);
  }));
});

Deno.test("a task's chain is one longer than that of its longest dependant", () => {
  fc.assert(fc.property(graphs, (nodes) => {
    const tasks = nodes.map(({ ref, after }) => ({ ref, status: "todo", deps: after.map((task) => ({ task })) }));
    const lengths = chainLengths(tasks);
    for (const { ref } of nodes) {
      const later = nodes.filter(({ after }) => after.includes(ref)).map((node) => lengths.get(node.ref));
      assert.equal(lengths.get(ref), 1 + Math.max(0, ...later));
    }
    const path = criticalPath(tasks);
    assert.equal(path.length, Math.max(0, ...lengths.values()));
    path.slice(1).forEach((ref, i) => assert.ok(nodes.find((node) => node.ref === ref).after.includes(path[i])));
  }));
});
