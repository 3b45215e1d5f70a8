import assert from "node:assert/strict";
import { REPROS } from "../../lib/engine/repro-record.ts";
import { project } from "../checks/support.ts";

const SUITE = 'for file in tests/*.sh; do sh "$file" || exit 1; done';
const recorded = async (box) => (await box.team()).read((state) => state.get(REPROS, "developer:T-0001"));

async function bug() {
  const box = await project({ "app.txt": "broken\n", "tests/old.sh": "test -f app.txt\n" });
  await box.ok("task add developer Defect --bug");
  await box.ok("branch start --agent developer --task T-0001");
  return box;
}

Deno.test("the fix's tests must fail on the old code and pass on the new", async () => {
  using box = await bug();
  const prove = (code, command = SUITE) => box.exits(code, ["tests", "repro", "T-0001", "--command", command]);
  assert.match(await prove(1), /same revision/);
  box.commit({ "tests/new.sh": "grep fixed app.txt\n" });
  assert.match(await prove(1), /the fix does not pass/);
  box.commit({ "app.txt": "fixed\n", "tests/new.sh": "true\n", "probe.sh": "true\n" });
  assert.match(await prove(1), /passes on the old code too/);
  assert.match(await prove(1, "sh tests/new.sh"), /passes on the old code too/);
  assert.match(await prove(1, "sh ./probe.sh"), /passes on the old code too/);
  assert.match(await prove(1, "no-such-runner"), /no test ran/);
  assert.equal(await recorded(box), undefined);
  const fix = box.commit({ "tests/new.sh": "grep fixed app.txt\n" });
  await prove(0);
  const { preRev, postRev, pre, post } = await recorded(box);
  assert.deepEqual([preRev, postRev, pre.outcome, post.outcome], [box.git("rev-parse", "main"), fix, "fail", "pass"]);
  assert.equal(box.git("diff", "--name-only", "main", pre.commit), "probe.sh\ntests/new.sh");
  assert.equal(box.git("status", "--short"), "");
  await box.exits(1, "tests repro T-0001 --pre-rev main --pre-evidence fail --post-rev HEAD --post-evidence pass");
});

Deno.test("an attested proof needs two commits in order, a failure and a pass, and no launched agent", async () => {
  using box = await bug();
  await box.ok("task add tester Other");
  box.commit({ "app.txt": "fixed\n" });
  const tell = (pre, failing, post, passing, role = "--role developer") =>
    `tests repro T-0001 ${role} --pre-rev ${pre} --pre-evidence ${failing} --post-rev ${post} --post-evidence ${passing}`;
  assert.match(await box.exits(1, tell("main", "FAIL", "HEAD", "PASS", "")), /several tasks/);
  assert.match(await box.exits(1, tell("HEAD", "FAIL", "main", "PASS")), /not an ancestor/);
  assert.match(await box.exits(1, tell("main", "FAIL", "HEAD~", "PASS")), /same revision/);
  assert.match(await box.exits(1, tell("nowhere", "FAIL", "HEAD", "PASS")), /not a commit/);
  await box.exits(1, tell("main", "red", "HEAD", "PASS"));
  await box.exits(1, tell("main", "FAIL", "HEAD", "green"));
  await box.exits(1, tell("main", "FAIL", "HEAD", "PASS"), { env: { TEAMWORK_AGENT: "developer" } });
  await box.exits(2, "tests repro developer:T-0001 --pre-rev main");
  assert.equal(await recorded(box), undefined);
  await box.ok(tell("main", "FAIL", "HEAD", "PASS"));
  assert.equal((await recorded(box)).post.kind, "attested");
});

Deno.test("a test that fails only because it names something new proves nothing", async () => {
  const old = "export const half = (n) => n / 3;\nexport const third = (n) => divide(n, 3);\n";
  using box = await project({ "app.js": old });
  await box.ok("task add developer Defect --bug");
  await box.ok("branch start --agent developer --task T-0001");
  const prove = (code, test) => {
    box.commit({ "tests/new.js": `import assert from "node:assert";\n${test}\n` });
    return box.exits(code, ["tests", "repro", "T-0001", "--command", "deno run --no-config tests/new.js"]);
  };
  const mended = `${old.replace("/ 3", "/ 2")}export const fresh = () => 1;\nconst divide = (a, b) => a / b;\n`;
  box.commit({ "app.js": mended, "helper.js": "export const two = 2;\n" });
  const load = (names) => `import ${names} from "../app.js";`;
  assert.match(await prove(1, 'import "../helper.js";'), /passes on the old code too/);
  assert.match(await prove(1, `${load("{ fresh }")} fresh();`), /only for want of fresh/);
  assert.match(await prove(1, `${load("* as app")} app.fresh();`), /only for want of fresh/);
  assert.equal(await recorded(box), undefined);
  // The old code's own call of a missing function is a defect.
  await prove(0, `${load("{ third }")} third(3);`);
  await prove(0, `${load("{ half }")} import { two } from "../helper.js"; assert.equal(half(4), two);`);
  await box.ok("selfcheck developer T-0001 --note read --test ran");
  assert.match(await box.ok("review developer T-0001 --packet"), /How the old code failed[^]*AssertionError/);
});

Deno.test("a file that is missing can itself be the defect", async () => {
  using box = await bug();
  box.commit({ "icon.svg": "<svg/>\n", "tests/new.sh": "test -f icon.svg\n" });
  await box.ok(["tests", "repro", "T-0001", "--command", SUITE]);
  assert.equal(box.git("diff", "--name-only", "main", (await recorded(box)).pre.commit), "tests/new.sh");
});
