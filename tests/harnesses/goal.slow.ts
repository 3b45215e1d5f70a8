import assert from "node:assert/strict";
import { join } from "pathe";
import { runProcess } from "../../lib/platform/process.ts";
import { startRig, steps } from "./support.ts";

const MAIN = join(import.meta.dirname, "../../main.ts");

/** Runs programs in a new, empty folder of the rig. Each must succeed. */
function emptyProject(rig) {
  const cwd = join(rig.dir, "project");
  Deno.mkdirSync(cwd);
  const run = async (...argv) => {
    const { code, stdout, stderr } = await runProcess(argv, { cwd, env: rig.env, timeoutMs: 240_000 });
    assert.equal(code, 0, `${argv.join(" ")}\n${stdout}${stderr}`);
    return stdout.trim();
  };
  return { cwd, run, teamwork: async (...args) => JSON.parse(await run("deno", "run", "-A", MAIN, "--json", ...args)) };
}

/** Resolves for all its callers once there are so many. */
function meeting(size) {
  const { promise, resolve } = Promise.withResolvers();
  const present = new Set();
  return (name) => (present.add(name).size === size && resolve(), promise);
}

Deno.test("Claude Code and Codex hold a debate by themselves", async () => {
  await using rig = await startRig("claude", "codex");
  const { teamwork } = emptyProject(rig);
  const bothArePositioning = meeting(2);
  rig.script(async ({ harness, prompt }) => {
    if (prompt.includes("Weigh all positions")) return { say: "Use both." };
    if (prompt.includes("Review the other debaters")) return { say: `REVIEW-OF-${harness}` };
    await bothArePositioning(harness);
    return { say: `POSITION-OF-${harness}` };
  });
  await teamwork("flow", "init", "tabs", "--mode", "debate", "--goal", "Tabs or spaces?");
  for (const [name, harness] of [["left", "claude"], ["right", "codex"]]) {
    await teamwork("flow", "add-debater", "tabs", name);
    await teamwork("harness", "set", name, harness, "--mode", "plan");
  }
  await teamwork("start", "--watch", "--team", "tabs");

  const { status, rounds, stages } = await teamwork("flow", "status", "tabs");
  assert.deepEqual([status, stages.synthesis.output], ["completed", "Use both."]);
  assert.deepEqual(rounds.map(({ responses }) => responses), [
    { left: "POSITION-OF-claude", right: "POSITION-OF-codex" },
    { left: "REVIEW-OF-claude", right: "REVIEW-OF-codex" },
  ]);
  const heard = rig.requests.map(({ text }) => new Set(text.match(/(POSITION|REVIEW)-OF-(claude|codex)/g)).size);
  assert.deepEqual(heard, [0, 0, 2, 2, 4]);
});

const writing = (files) =>
  Object.entries(files).map(([path, text]) => `printf '%s\\n' '${text}' > ${path}`).join(" && ");
const testOf = (name, claim) =>
  `import * as lib from "./${name}.mjs"; if (!(${claim})) throw Error("${name} is wrong");`;
const fenced = (plan) => ({ say: `The plan:\n\n\`\`\`json\n${JSON.stringify(plan, null, 2)}\n\`\`\`` });

const ROUND_TRIP = `node --input-type=module -e 'import { encode, decode } from "./index.mjs"; ` +
  `if (decode(encode(255)) !== 255) throw Error("the round trip is " + "broken")'`;
const EXPORTS = { encode: 'export * from "./encode.mjs";', decode: 'export * from "./decode.mjs";' };

// Each half passes its own test, and they disagree on the radix.
const WORK = {
  "Write encode": {
    "encode.mjs": "export const encode = (n) => n.toString(16);",
    "encode.test.mjs": testOf("encode", 'lib.encode(7) === "7"'),
    "index.mjs": EXPORTS.encode,
  },
  "Write decode": {
    "decode.mjs": "export const decode = (text) => parseInt(text, 36);",
    "decode.test.mjs": testOf("decode", 'lib.decode("7") === 7'),
    "index.mjs": EXPORTS.decode,
  },
  "Agree on the radix": { "decode.mjs": "export const decode = (text) => parseInt(text, 16);" },
};

Deno.test("run takes real CLIs from an empty folder to STOP, through a bad plan, a conflict and a seam", async () => {
  await using rig = await startRig("claude", "codex");
  const { cwd, run, teamwork } = emptyProject(rig);
  const task = (key, title, fields = {}) => ({ key, title, role: "developer", ...fields });
  const plan = {
    criteria: [{ id: "AC-1", text: "decode undoes encode", check: ROUND_TRIP }, { id: "AC-2", text: "It is readable" }],
    tests: [{ layer: "unit", area: "codec", command: "node --test" }],
    tasks: [task("encode", "Write encode"), task("decode", "Write decode")],
  };
  const bothAreWriting = meeting(2);
  let conflicts = 0;
  rig.script(async (request) => {
    const { prompt, step } = request;
    if (prompt.includes("It was refused")) return fenced(plan);
    if (prompt.includes("the round trip is broken")) return fenced({ tasks: [task("radix", "Agree on the radix")] });
    if (prompt.includes("Plan the work")) {
      return fenced({ ...plan, tasks: [task("encode", "E", { after: ["encode"] })] });
    }
    if (/# (Review|Check criterion) /.test(prompt)) return { say: "I read it.\nVERDICT: pass" };
    const title = /ask developer:T-\d+: (.*)/.exec(prompt)[1];
    const isConflict = prompt.includes("This task came back");
    if (isConflict && step === 0) conflicts++;
    if (title.startsWith("Write")) await bothAreWriting(title);
    const files = isConflict ? { "index.mjs": Object.values(EXPORTS).join(" ") } : WORK[title];
    return steps({ shell: writing(files) }, { say: "Done." })(request);
  });

  const options = ["--harness", "codex,claude", "--mode", "edit", "--check", "node --test", "--yes"];
  const { ending, landed, criteria, runs, spend } = await teamwork("run", "Build a number codec", ...options);
  assert.deepEqual([ending, landed.length, conflicts], ["stop", 3, 1]);
  assert.deepEqual(criteria.map(({ evidence }) => evidence.kind), ["executed", "attested", "executed"]);
  assert.ok(runs >= 11 && spend.inputTokens > 0);
  assert.ok(rig.requests.some(({ prompt }) => /It was refused[^]*form a cycle/.test(prompt)));
  const reviewers = rig.requests.filter(({ prompt }) => prompt.includes("VERDICT: fail")).map(({ harness }) => harness);
  assert.deepEqual(new Set(reviewers), new Set(["claude"]));

  await run("sh", "-c", `${ROUND_TRIP} && node --test`);
  assert.match(Deno.readTextFileSync(`${cwd}/decode.mjs`), /text, 16/);
  assert.equal(await run("git", "status", "--porcelain"), "");
  await teamwork("loop");
});
