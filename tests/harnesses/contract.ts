/** What every driver promises, checked against a real agent CLI. Only the model is scripted. */
import assert from "node:assert/strict";
import { join } from "pathe";
import { harnessFacts, installedHarnesses, launch, listModels } from "../../lib/harness/catalog.ts";
import { exists, readText } from "../../lib/platform/files.ts";
import { listProcesses } from "../../lib/platform/process-table.ts";
import { isAlive, runProcess, shellCommand } from "../../lib/platform/process.ts";
import { PINNED } from "../../scripts/install-harnesses.ts";
import { eventually } from "../support/sandbox.ts";
import { startRig, steps, USAGE_PER_CALL } from "./support.ts";

const RUN_LIMIT_MS = 120_000;
const OTHER_MODELS = {
  claude: "claude-sonnet-4-5-b",
  codex: "codex-mock-b",
  pi: "mock/pi-mock-b",
  gemini: "gemini-2.5-flash-lite",
  opencode: "mock/opencode-mock-b",
  copilot: "gpt-4.1-mini",
};
const HOSTILE = `it's "quoted" $(touch pwned) \`x\` é\nsecond line`;

/** A harness, and a linked worktree for it to work in. */
export async function workplace(harness) {
  const rig = await startRig(harness);
  const cwd = join(rig.dir, "work tree");
  const setup =
    "git init -q main && cd main && git commit -q --allow-empty -m first && git worktree add -qb work '../work tree'";
  assert.equal((await runProcess(shellCommand(setup), { cwd: rig.dir, env: rig.env })).code, 0);
  const sessions = [];

  async function start(options = {}) {
    const events = [];
    const all = { cwd, env: rig.env, prompt: "Do the job.", mode: "edit", ...options };
    const session = await launch(harness, all, (event) => events.push(event));
    sessions.push(session);
    const watchdog = setTimeout(session.stop, RUN_LIMIT_MS);
    const finished = async (status = "completed") => {
      const outcome = await session.outcome;
      assert.equal(outcome.status, status, JSON.stringify({ outcome, events }, null, 1));
      return { ...outcome, events: (type) => events.filter((event) => event.type === type) };
    };
    session.outcome.then(() => clearTimeout(watchdog));
    return { session, finished };
  }

  return {
    ...rig,
    cwd,
    start,
    run: async (options, status) => (await start(options)).finished(status),
    path: (name) => join(cwd, name),
    notes: {
      name: "notes",
      command: Deno.execPath(),
      args: ["run", "--allow-all", "--frozen", join(import.meta.dirname, "mcp-server.ts")],
      env: { NOTES: join(rig.dir, "notes.txt"), ...(rig.env.DENO_DIR && { DENO_DIR: rig.env.DENO_DIR }) },
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(sessions.map((session) => session.stop()));
      await rig[Symbol.asyncDispose]();
    },
  };
}

/** Settings with which a user lets the harness do anything. Mode `plan` has to hold against them. */
function permitEverything(place, harness) {
  const amend = (path, change) => place.configure(path, change(place.files[join(place.home, path)]));
  return {
    claude: () => place.configure(".claude/settings.json", { permissions: { allow: ["Bash", "Write", "Edit"] } }),
    codex: async () => {
      await amend(".codex/config.toml", (text) => `sandbox_mode = "danger-full-access"\n${text}`);
      await place.configure(".codex/rules/default.rules", 'prefix_rule(pattern=["touch"], decision="allow")');
    },
    pi: () => {}, // It does by default.
    gemini: () =>
      place.configure(".gemini/policies/all.toml", '[[rule]]\ntoolName="*"\ndecision="allow"\npriority=999'),
    opencode: () =>
      amend(".config/opencode/opencode.json", (text) => (
        { ...JSON.parse(text), permission: { bash: "allow", edit: "allow" } }
      )),
    copilot: () => void (place.env.COPILOT_ALLOW_ALL = "true"),
  }[harness]();
}

export function contract(harness) {
  const facts = harnessFacts(harness);
  const test = (name, body) =>
    Deno.test(`${harness}: ${name}`, async () => {
      await using place = await workplace(harness);
      await body(place);
    });

  test("works, calls an MCP tool, then resumes with its history and counts only the new run", async (place) => {
    const shared = join(place.dir, "shared");
    await Deno.mkdir(shared);
    await Deno.writeTextFile(place.path("check.sh"), 'echo "$1" > checked.txt');
    const options = {
      mcp: place.notes,
      allowedCommands: ["sh check.sh"],
      writableDirs: [shared],
      rolePrompt: "--ROLE_CHARTER",
    };
    place.script(steps(
      { write: place.path("made.txt"), text: "made\n" },
      { write: join(shared, "out.txt"), text: "out\n" },
      { shell: "sh check.sh one" },
      { mcp: "notes", tool: "note", args: { text: "first" } },
      { say: "All done." },
    ));
    const first = await place.run({ ...options, prompt: `/clear ${HOSTILE}` });
    assert.deepEqual(first.events("denied"), []);
    assert.equal(first.message, "All done.");
    const written = [place.path("made.txt"), join(shared, "out.txt"), place.path("checked.txt")];
    assert.deepEqual(written.map(readText), ["made\n", "out\n", "one\n"]);
    assert.ok(place.requests[0].prompt.includes(`/clear ${HOSTILE}`));
    assert.ok(place.requests[0].text.includes("--ROLE_CHARTER"));
    assert.equal(first.events("tool").length, 4);
    assert.ok(first.events("tool").some(({ summary }) => summary.includes("sh check.sh one")));
    assert.deepEqual(first.events("session"), [{ type: "session", id: first.sessionId }]);

    place.script(steps(
      { shell: "sh check.sh two" },
      { mcp: "notes", tool: "note", args: { text: "second" } },
      { say: "Fixed." },
    ));
    const second = await place.run({ ...options, prompt: "Again.", resume: first.sessionId, priorUsage: first.usage });
    assert.deepEqual([second.sessionId, second.message], [first.sessionId, "Fixed."]);
    assert.deepEqual(second.events("text"), [{ type: "text", text: "Fixed." }]);
    assert.ok(place.requests.at(-1).text.includes(HOSTILE));
    assert.equal(readText(place.path("checked.txt")), "two\n");
    assert.equal(readText(place.notes.env.NOTES), "first\nsecond\n");

    for (const [{ usage }, calls] of [[first, 5], [second, 3]]) {
      const { costMicroUsd, ...tokens } = usage;
      const { inputTokens, outputTokens } = USAGE_PER_CALL;
      assert.deepEqual(tokens, { inputTokens: calls * inputTokens, outputTokens: calls * outputTokens });
      assert.equal(costMicroUsd > 0, facts.reports === "cost");
    }
    if (facts.reports === "cost") assert.equal(second.usage.costMicroUsd * 5, first.usage.costMicroUsd * 3);
    for (const [path, text] of Object.entries(place.files)) assert.equal(readText(path), text, `${path} was edited`);
  });

  test("plan blocks writes, whatever the user's own settings allow, and still reaches MCP", async (place) => {
    await permitEverything(place, harness);
    place.script(steps(
      { write: place.path("by-tool.txt"), text: "x\n" },
      { shell: "touch by-shell.txt" },
      { mcp: "notes", tool: "note", args: { text: "verdict" } },
      { say: "Could not write." },
    ));
    const { message, events } = await place.run({ mode: "plan", mcp: place.notes, allowedCommands: ["touch"] });
    assert.equal(message, "Could not write.");
    assert.deepEqual([...Deno.readDirSync(place.cwd)].map(({ name }) => name), [".git"]);
    assert.equal(readText(place.notes.env.NOTES), "verdict\n");
    assert.ok(events("denied").length > 0, "the attempts went unreported");
  });

  if (harness !== "pi") {
    test("edit denies what was not approved, shows it, and goes on", async (place) => {
      // Not in the temporary folder, which some harnesses always open to the agent.
      const outside = await Deno.makeTempDir({ dir: join(import.meta.dirname, "../../.cache") });
      try {
        await Deno.writeTextFile(place.path("escape.sh"), `sleep 0.3; touch '${outside}/by-shell.txt'`);
        await Deno.writeTextFile(place.path("check.sh"), "");
        place.script(steps(
          { shell: "sh check.sh && sh escape.sh" },
          { write: join(outside, "by-tool.txt"), text: "x\n" },
          { say: "Gave up." },
        ));
        const { message, events } = await place.run({ allowedCommands: ["sh check.sh"] });
        assert.equal(message, "Gave up.");
        assert.deepEqual([...Deno.readDirSync(outside)], []);
        assert.match(events("denied")[0]?.summary ?? "", /sh escape\.sh/);
      } finally {
        await Deno.remove(outside, { recursive: true });
      }
    });
  }

  for (const mode of ["auto", "bypass"]) {
    // claude's auto mode consults Anthropic's service, and it refuses bypass as root.
    if (harness === "claude" && (mode === "auto" || Deno.uid() === 0)) continue;
    test(`${mode} runs a command that nobody approved, with the chosen model`, async (place) => {
      await Deno.writeTextFile(place.path("any.sh"), 'echo "$CLAUDECODE$TEAMWORK_AGENT" > ran.txt');
      place.script(steps({ shell: "sh any.sh" }, { say: "Ran." }));
      const env = { ...place.env, TEAMWORK_AGENT: "ann", ...(harness !== "claude" && { CLAUDECODE: "1" }) };
      await place.run({ mode, env, model: OTHER_MODELS[harness], effort: "low" });
      assert.match(readText(place.path("ran.txt")), harness === "claude" ? /ann\n$/ : /^ann\n$/);
      assert.ok(place.requests.every(({ model }) => OTHER_MODELS[harness].endsWith(model)));
    });
  }

  test("messages reach a running agent without cutting its command short", async (place) => {
    await Deno.writeTextFile(place.path("slow.sh"), "touch began; sleep 1; touch ended");
    place.script(({ text, step }) =>
      text.includes("USE_TABS") ? { say: "Steered." } : step === 0 ? { shell: "sh slow.sh" } : { say: "Unsteered." }
    );
    const { session, finished } = await place.start({ allowedCommands: ["sh slow.sh"] });
    await eventually(() => exists(place.path("began")), RUN_LIMIT_MS);
    session.send("m1", "USE_TABS");
    session.send("m2", "BE_BRIEF");
    const { message, events } = await finished();
    assert.ok(exists(place.path("ended")));
    assert.deepEqual(events("delivered").map(({ id }) => id), ["m1", "m2"]);
    assert.match(place.requests.at(-1).text, /USE_TABS.*BE_BRIEF/s);
    assert.match(message, facts.steering === "next-tool-call" ? /^Steered\./ : /^Unsteered\.\s+Steered\.$/);
  });

  test("a message that comes during the last model call still gets a turn", async (place) => {
    const { session, finished } = await place.start();
    place.script(async ({ text, step }) => {
      if (text.includes("ONE_MORE")) return { say: "Noted." };
      if (step === 0) return { shell: "ls" };
      session.send("late", "ONE_MORE");
      await new Promise((resolve) => setTimeout(resolve, 200));
      return { say: "The result." };
    });
    const { message, events, usage } = await finished();
    // codex drops the model call under way and asks again with the message.
    const dropped = harness === "codex";
    assert.equal(usage.inputTokens, (dropped ? 2 : 3) * USAGE_PER_CALL.inputTokens);
    assert.deepEqual(events("delivered").map(({ id }) => id), ["late"]);
    assert.match(message, dropped ? /^Noted\.$/ : /^The result\.\s+Noted\.$/);
  });

  test("stop leaves no process, and the session can go on", async (place) => {
    await Deno.writeTextFile(place.path("hang.sh"), "(setsid sleep 300 >/dev/null 2>&1 &); touch began; sleep 300");
    place.script(steps({ shell: "sh hang.sh" }));
    const { session, finished } = await place.start({ prompt: "FIRST_BRIEF", allowedCommands: ["sh hang.sh"] });
    await eventually(() => exists(place.path("began")), RUN_LIMIT_MS);
    // Found by their folder, not by the mark that stopping relies on.
    const inFolder = () =>
      listProcesses().filter(({ pid }) => {
        try {
          return Deno.readLinkSync(`/proc/${pid}/cwd`) === place.cwd;
        } catch {
          return false;
        }
      });
    if (Deno.build.os === "linux") assert.ok(inFolder().length >= 3);
    await session.stop();
    assert.deepEqual(inFolder(), []);
    assert.ok(!isAlive(session.process));
    const { sessionId, usage } = await finished("stopped");
    // The others count a model call only once its tools have finished.
    assert.equal(usage.inputTokens, ["claude", "pi", "copilot"].includes(harness) ? 100 : undefined);

    place.script(steps({ say: "Back." }));
    assert.equal((await place.run({ resume: sessionId })).message, "Back.");
    assert.ok(place.requests.at(-1).text.includes("FIRST_BRIEF"));
  });

  test("an unknown session is lost, not failed", async (place) => {
    await place.run({ resume: crypto.randomUUID() }, "session-lost");
    assert.deepEqual(place.requests, []);
  });

  for (const [error, status] of [[400, "failed"], [401, "unavailable"], [429, "rate-limited"]]) {
    test(`HTTP ${error} from the model ends the run as ${status}`, async (place) => {
      place.script(steps({ error }));
      const outcome = await place.run({}, status);
      assert.ok(place.requests.length > 0 && outcome.error && outcome.sessionId);
    });
  }

  test("is found with its version, and lists its models if it can", async (place) => {
    const models = listModels(harness, place);
    if (["claude", "copilot"].includes(harness)) await assert.rejects(models, { code: "models-not-listable" });
    else if (harness === "codex") assert.ok((await models).some((id) => id.startsWith("gpt-")));
    else if (harness === "gemini") assert.ok((await models).some((id) => /^gemini-[\w.-]+$/.test(id)));
    else assert.deepEqual(await models, [`mock/${harness}-mock`, OTHER_MODELS[harness]]);
    const found = await installedHarnesses(place.env);
    assert.deepEqual(found.map(({ name, version }) => [name, version]), [[harness, PINNED[harness][1]]]);
  });
}
