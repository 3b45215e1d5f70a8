import assert from "node:assert/strict";
import { RUNS } from "../../lib/engine/run.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startRig } from "./support.ts";

const testOf = (name, call, expected) =>
  `import assert from "node:assert";\nimport { ${name} } from "../src/${name}.js";\nassert.equal(${call}, ${expected});\n`;

const WORK = {
  add: { "src/add.js": "export const add = (a, b) => a + b;\n", "test/add.test.js": testOf("add", "add(2, 3)", 5) },
  double: {
    "src/double.js": 'import { add } from "./add.js";\nexport const double = (a) => add(a, 1);\n',
    "test/double.test.js": testOf("double", "double(4)", 8),
  },
  quad: {
    "src/quad.js": 'import { double } from "./double.js";\nexport const quad = (a) => double(double(a));\n',
    "test/quad.test.js": testOf("quad", "quad(3)", 12),
  },
};
const MENDED = 'import { add } from "./add.js";\nexport const double = (a) => add(a, a);\n';

const PLAN = `
criteria: [{ id: AC-1, text: quad works, owner: developer, check: node --test }]
tests: [{ layer: unit, area: maths, command: node --test }]
tasks:
  - { key: add, role: developer, title: Write add }
  - { key: double, role: tester, title: Write double, after: [add] }
  - { key: quad, role: developer, title: Write quad, after: [double] }
`;

Deno.test("Claude Code and Codex take three dependent tasks to landed commits, reviewing each other", async () => {
  await using rig = await startRig("claude", "codex");
  using box = Sandbox.repository({
    "package.json": '{ "type": "module" }\n',
    "test/runs.test.js": 'import assert from "node:assert";\nassert.equal(typeof assert.equal, "function");\n',
  });
  box.env = { ...rig.env, DENO_DIR: box.env.DENO_DIR };
  const verdictsByTool = [];
  rig.script(async ({ harness, prompt, step, text, results }) => {
    if (prompt.includes("# Review")) {
      if (harness === "codex") return { say: "I read the diff.\nVERDICT: pass" };
      if (step > 0) verdictsByTool.push(results[0]);
      const args = { result: "pass", evidence: "read the diff" };
      return step === 0 ? { mcp: "teamwork", tool: "submit_verdict", args } : { say: "Given." };
    }
    const key = /: Write (\w+)/.exec(prompt)[1];
    const isResumed = prompt.includes("Continue task");
    // Only a session that was really resumed still holds its first answer.
    const files = Object.entries(
      isResumed && text.includes("All tests pass.") ? { "src/double.js": MENDED } : WORK[key],
    );
    if (step >= files.length) return { say: "All tests pass." };
    return { write: `${(await box.task(key)).worktree}/${files[step][0]}`, text: files[step][1] };
  });

  await box.ok('init --agents developer,tester,reviewer-1,reviewer-2 --check "node --test"');
  await box.ok("plan apply -", { stdin: PLAN });
  await box.ok("harness set developer claude --mode edit");
  await box.ok("harness set tester codex --mode edit");
  await box.ok("harness set reviewer-1 claude --mode plan");
  await box.ok("harness set reviewer-2 codex --mode plan");
  await box.ok("start --watch");

  assert.equal(`${box.git("show", "main:src/double.js")}\n`, MENDED);
  assert.equal(box.read("src/quad.js"), WORK.quad["src/quad.js"]);
  assert.equal(box.git("status", "--porcelain"), "");
  assert.equal(box.git("log", "-1", "--format=%an", "main", "--", "src/double.js"), "Tester");
  const suite = new Deno.Command(`${rig.bin}/node`, {
    args: ["--test"],
    cwd: box.project,
    env: rig.env,
    clearEnv: true,
  });
  assert.ok(suite.outputSync().success);

  const runs = await (await box.team()).read((state) => state.list(RUNS));
  assert.deepEqual(runs.map(({ job, harness, status }) => `${job} ${harness} ${status}`), [
    "work claude completed",
    "review codex completed",
    "work codex completed",
    "work codex completed",
    "review claude completed",
    "work claude completed",
    "review codex completed",
  ]);
  assert.equal(runs[3].session, runs[2].session);
  assert.equal(verdictsByTool.length, 1);
  assert.ok(runs.every((run) => !run.cwd.startsWith(box.project) && run.spend.inputTokens > 0));
  await box.ok("verify");
  await box.ok("loop");
});
