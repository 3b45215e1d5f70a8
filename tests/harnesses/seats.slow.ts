import assert from "node:assert/strict";
import { join } from "pathe";
import { findExecutable, runProcess } from "../../lib/platform/process.ts";
import { liveFolder } from "../../lib/supervisor/live-run.ts";
import { isRunning } from "../support/crew.ts";
import { eventually } from "../support/sandbox.ts";
import { seatBox } from "../support/seats.ts";
import { startRig } from "./support.ts";

const MAIN = join(import.meta.dirname, "../../main.ts");
const TMUX = findExecutable("tmux", Deno.env.toObject());

const role = (provider, more = "") =>
  `---\nprovider: ${provider}\ndangerously_skip_permissions: false\n${more}---\n` +
  "Review the change and report concrete regression risks.\n";

/** A project whose commands run with the rig's environment, and whose model counts its answers. */
function seats(rig, roles = { "reviewer.md": role("pi") }) {
  const box = seatBox(roles);
  box.env = rig.env;
  rig.script(() => ({ say: `Answer ${rig.requests.length}.` }));
  return box;
}

Deno.test("a pi seat answers, and a second message resumes its session", async () => {
  await using rig = await startRig("pi");
  await using box = seats(rig);
  await box.ok("quick-start .team/current");
  assert.equal(rig.requests.length, 0);
  await box.ok('send reviewer "Review this change"');
  await eventually(async () => /answered[^]*> Answer \d/.test(await box.ok("inbox reviewer -n 3")), 60_000);
  assert.match(rig.requests[0].text, /concrete regression risks/);

  await box.ok("stop-agent reviewer");
  await box.ok("start-agent reviewer --effort high --bypass true --model mock/pi-mock-b");
  await box.ok("stop-agent reviewer");
  await box.ok('start-agent reviewer --prompt "Review only regression risks; do not change product code"');
  assert.match(await box.ask("reviewer", "And the tests?"), /^Answer/);
  const { text, model } = rig.requests.at(-1);
  assert.match(text, /Review this change[^]*do not change product code[^]*And the tests\?/);
  assert.equal(model, "pi-mock-b");
  const [first, second] = await box.runs();
  assert.ok(first.session);
  assert.equal(second.session, first.session);

  await box.ok("stop-agent reviewer");
  await box.ok("add-agent reviewer --role-file .team/current/agents/reviewer.md --force");
  assert.match(await box.ask("reviewer", "Begin anew"), /^Answer/);
  assert.doesNotMatch(rig.requests.at(-1).text, /And the tests/);
});

Deno.test("models, add-agent and routes with pi", async () => {
  await using rig = await startRig("pi");
  await using box = seats(rig);
  assert.deepEqual((await box.json("models --provider pi")).models, ["mock/pi-mock", "mock/pi-mock-b"]);
  await box.ok("quick-start");
  await box.ok('add-agent analyst --provider pi --bypass true --prompt "Analyze the proposed change"');
  await box.ok("route set pi -- --mode rpc");
  await box.ok("route add pi -- --verbose --append-system-prompt ROUTED-{workspace}");
  await box.ok("route enable");
  assert.match(await box.ask("analyst"), /^Answer/);
  assert.match(rig.requests.at(-1).text, /ROUTED-\{workspace\}[^]*Analyze the proposed change/);

  await box.ok("stop-agent analyst");
  await box.ok("add-agent auditor --role-file .team/current/agents/reviewer.md");
  const saved = box.role("analyst");
  Deno.removeSync(`${rig.bin}/node`);
  assert.match(await box.exits(1, "start-agent analyst --effort low"), /`pi --version` failed/);
  assert.deepEqual([box.role("analyst"), (await box.agent("analyst")).stopped], [saved, true]);
});

const CONFIG_FOLDERS = { claude: null, codex: ".codex", pi: ".pi/agent", gemini: ".gemini", copilot: null };

for (const [harness, usual] of Object.entries(CONFIG_FOLDERS)) {
  Deno.test(`${harness} keeps a seat's session in its profile's config folder`, async () => {
    await using rig = await startRig(harness);
    await using box = seats(rig, { "reviewer.md": role(harness) });
    const { ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL, COPILOT_PROVIDER_BASE_URL } = rig.env;
    const endpoint = ANTHROPIC_BASE_URL ?? GOOGLE_GEMINI_BASE_URL ?? COPILOT_PROVIDER_BASE_URL;
    const key = ["ANTHROPIC_API_KEY", "GEMINI_API_KEY"].find((name) => name in rig.env);
    const folder = `${rig.dir}/first`;
    Deno.mkdirSync(folder);
    // gemini's folder stands in for the home, not for .gemini.
    if (usual) Deno.renameSync(`${rig.home}/${usual}`, harness === "gemini" ? `${folder}/.gemini` : folder);
    const account = [...endpoint ? ["--endpoint", endpoint] : [], ...key ? ["--secret", key] : []];
    for (const name of ["first", "second"]) {
      const line = ["profile", "set", name, "--provider", harness, "--config-dir", `${rig.dir}/${name}`, ...account];
      await box.ok(line, { stdin: "dummy-key" });
    }
    await box.ok("quick-start");
    assert.match(await box.ask("reviewer", "One"), /^Answer/);
    assert.match(await box.ask("reviewer", "Two"), /^Answer/);
    const [first, second] = await box.runs();
    assert.deepEqual([first.profile, second.profile, second.session], ["first", "first", first.session]);
    const found = await runProcess(["grep", "-rlF", first.session, folder], { cwd: folder, env: rig.env });
    assert.equal(found.code, 0);
  });
}

/** Gives the reviewer a session, and runs `attach` on a tmux server of its own. */
async function attachInTmux(rig, box) {
  await box.ok("quick-start");
  await box.ask("reviewer", "Said before");
  const tmux = async (...args) =>
    (await runProcess([TMUX, "-f", "/dev/null", "-S", `${rig.dir}/tmux`, ...args], { cwd: box.project, env: rig.env }))
      .stdout;
  const shows = (pattern) => eventually(async () => pattern.test(await tmux("capture-pane", "-p")), 60_000);
  await tmux("new-session", "-d", "-x", "150", "-y", "50", `deno run -A '${MAIN}' attach reviewer; sleep 120`);
  return { tmux, shows, [Symbol.asyncDispose]: () => tmux("kill-server") };
}

Deno.test("attach hands the session to pi's interface, and takes it back", { ignore: !TMUX }, async () => {
  await using rig = await startRig("pi");
  await using box = seats(rig);
  await using screen = await attachInTmux(rig, box);
  await screen.shows(/Said before/);
  await screen.tmux("send-keys", "Typed by a person", "Enter");
  await screen.shows(/Answer 2/);

  const { message } = await box.json('send reviewer "Sent meanwhile" --wait 5');
  assert.deepEqual([message.status, rig.requests.length], ["stored", 2]);
  await screen.tmux("send-keys", "C-d");
  await screen.shows(/reviewer has its session back\./);
  await eventually(async () => (await box.json("inbox reviewer")).messages.at(-1).status === "answered", 60_000);
  assert.match(rig.requests.at(-1).text, /Said before[^]*Typed by a person[^]*Sent meanwhile/);
});

const ENDINGS = {
  "a killed attach and a message": (_box, pid) => Deno.kill(pid, "SIGKILL"),
  "a killed attach and start-agent": async (box, pid) => {
    Deno.kill(pid, "SIGKILL");
    await eventually(() => !isRunning(pid));
    await box.ok("start-agent reviewer");
    assert.equal((await box.runs()).at(-1).status, "stopped");
  },
  "attach and stop-agent": (box) => box.ok("stop-agent reviewer"),
};

for (const [name, end] of Object.entries(ENDINGS)) {
  Deno.test(`after ${name}, no interface is left and the session goes on`, { ignore: !TMUX }, async () => {
    await using rig = await startRig("pi");
    await using box = seats(rig);
    await using screen = await attachInTmux(rig, box);
    await screen.shows(/Said before/);
    const { owner } = JSON.parse(Deno.readTextFileSync(`${liveFolder(await box.team())}/R-0002.json`));
    const child = (await runProcess(["pgrep", "-P", String(owner.pid)], { cwd: rig.dir, env: rig.env })).stdout.trim();
    assert.ok(isRunning(child));
    await end(box, owner.pid);

    assert.match(await box.ask("reviewer", "Said after"), /^Answer/);
    assert.match(rig.requests.at(-1).text, /Said before[^]*Said after/);
    assert.equal(isRunning(child), false);
  });
}
