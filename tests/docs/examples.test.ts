import assert from "node:assert/strict";
import { exists } from "../../lib/platform/files.ts";
import { ROOT } from "../support/files.ts";
import { Sandbox } from "../support/sandbox.ts";
import { buildProgram, EXAMPLES, runAll, runExample } from "./examples.ts";
import { blocksIn, SECTIONS } from "./pages.ts";
import { SITUATIONS, SKIPPED } from "./situations.ts";

Deno.test("the manual's shell blocks", async (t) => {
  using program = await buildProgram();
  const run = async (example) => {
    using box = new Sandbox();
    example.write?.(box);
    await runExample(example, program, box.host());
  };

  await t.step("fail on any exit code but the one shown", async () => {
    const scripts = ["false\ntrue", "false | cat", "true # exits 1", "sh -c 'exit 2' # exits 1"];
    await Promise.all(scripts.map((script) => assert.rejects(run({ scripts: [script] }), /failed/, script)));
  });

  await t.step("work as shown", () => runAll(EXAMPLES.filter(({ agents }) => !agents), run));
});

Deno.test("every skip and situation is still needed, and no block hides under another language", () => {
  const scripts = SECTIONS.flatMap((section) => blocksIn(section, "sh"));
  for (const { start, suite } of SKIPPED) {
    assert.ok(scripts.some((script) => script.startsWith(start)), `no block starts with ${start}`);
    assert.ok(exists(`${ROOT}/${suite}`), `there is no ${suite}`);
  }
  assert.deepEqual(Object.keys(SITUATIONS).filter((name) => !EXAMPLES.some((example) => example.name === name)), []);
  const isHidden = ({ language, content }) => language !== "sh" && /^(\$ )?teamwork [a-z]/m.test(content);
  assert.deepEqual(SECTIONS.filter(({ blocks }) => blocks.some(isHidden)).map(({ name }) => name), []);
});
