import assert from "node:assert/strict";
import { exists } from "../../../lib/platform/files.ts";
import { supervisorProcess } from "../../../lib/supervisor/supervisor-file.ts";
import { readLiveRun } from "../../../lib/supervisor/live-run.ts";
import { stopTree } from "../../../lib/platform/process.ts";
import { eventually } from "../../support/sandbox.ts";
import { roleFile, seatBox } from "../../support/seats.ts";

const refusal = async (box, line) => (await box.json(line)).error?.code;

Deno.test("add-agent needs explicit choices, and refuses a conflict before any write", async () => {
  await using box = seatBox();
  await box.ok("quick-start");
  box.write({ "auditor.md": roleFile(), "named.md": roleFile().replace("---\n", "---\nagent_id: other\n") });
  const before = box.ledger();
  for (
    const [options, code] of [
      ["--provider command --command cat", "choice-missing"],
      ["--bypass false", "choice-missing"],
      ["--provider command --command cat --bypass", "usage"],
      ["--role-file auditor.md --bypass true", "conflict"],
      ["--role-file auditor.md --provider pi", "conflict"],
      ["--role-file auditor.md --prompt Other", "conflict"],
      ["--role-file named.md", "conflict"],
      ["--role-file absent.md", "no-role-file"],
      ["--role-file auditor.md --profile absent", "unknown-profile"],
      ["--provider pi --bypass true", "harness-not-installed"],
      ["--provider command --command cat --bypass true --force", "usage"],
    ]
  ) assert.equal(await refusal(box, `add-agent auditor ${options}`), code, options);
  assert.equal(await refusal(box, "add-agent user-1 --role-file auditor.md"), "bad-name");
  assert.equal(box.ledger(), before);
  assert.deepEqual([...Deno.readDirSync(`${box.project}/.team/current/agents`)].map(({ name }) => name), [
    "reviewer.md",
  ]);
});

Deno.test("add-agent imports an external file, uses one in place, and overwrites none", async () => {
  await using box = seatBox();
  await box.ok("quick-start");
  box.write({ "auditor.md": roleFile() }, box.root);
  await box.ok(`add-agent auditor --role-file ${box.root}/auditor.md --bypass FALSE --provider Command --effort low`);
  assert.equal(Deno.readTextFileSync(`${box.root}/auditor.md`), roleFile());
  assert.equal(box.role("auditor"), roleFile().replace("\n---\n", "\neffort: low\n---\n"));

  const own = roleFile("cat", true, "Mine.");
  box.write({ ".team/current/agents/own.md": own });
  assert.equal(await refusal(box, `add-agent own --role-file ${box.root}/auditor.md`), "in-the-way");
  await box.ok("add-agent own --role-file .team/current/agents/own.md");
  assert.equal(box.role("own"), own);

  await box.ok(["add-agent", "made", "--provider=command", "--command=cat #: x", "--bypass=true", "--prompt=---\nHi"]);
  const { harness, prompt } = await box.agent("made");
  assert.deepEqual([harness, prompt], [{ harness: "command", mode: "bypass", command: "cat #: x" }, "---\nHi"]);

  await box.ok("stop-agent auditor");
  assert.equal(await refusal(box, `add-agent Auditor --role-file ${box.root}/auditor.md`), "name-taken");
});

Deno.test("start-agent changes only what it is told to, and only once the agent is stopped", async () => {
  const saved = '\uFEFF---\r\n# why\r\nProvider: command\r\ncommand: cat\r\ndangerously_skip_permissions: "false"\r\n' +
    "auth_mode: subscription\r\n---\r\nFirst.\r\n";
  await using box = seatBox({ "reviewer.md": saved });
  await box.ok("quick-start");
  assert.match(await box.ok("start-agent reviewer"), /was running already/);
  assert.equal(await refusal(box, "start-agent reviewer --effort high"), "agent-running");
  assert.equal(box.role("reviewer"), saved);

  await box.ok("stop-agent reviewer");
  await box.ok("start-agent reviewer --effort high --bypass true --provider command");
  const changed = saved.replace('"false"', "true").replace("subscription\r\n", "subscription\r\neffort: high\r\n");
  assert.equal(box.role("reviewer"), changed);
  await box.ok("stop-agent reviewer");
  await box.ok('start-agent reviewer --prompt "Review only regression risks"');
  assert.equal(box.role("reviewer"), changed.replace("First.", "Review only regression risks"));
  const { harness, prompt, stopped } = await box.agent("reviewer");
  assert.deepEqual([harness.mode, harness.effort, prompt, stopped], [
    "bypass",
    "high",
    "Review only regression risks",
    false,
  ]);

  await box.ok("stop-agent reviewer");
  box.write({ ".team/current/agents/reviewer.md": changed.replace("First.", "Edited by hand.") });
  await box.ok('start-agent reviewer --effort ""');
  assert.doesNotMatch(box.role("reviewer"), /effort/);
  assert.match(await box.ask("reviewer"), /Edited by hand\./);
});

Deno.test("an option changes its own key, never a line inside another's value", async () => {
  const saved = "---\nprovider: command\neffort: low\ncommand: |\n  cat\n  effort: x\n---\n";
  await using box = seatBox({ "block.md": saved, "flow.md": "---\n{provider: command, command: cat}\n---\n" });
  await box.ok("quick-start");
  await box.ok("shutdown");
  await box.ok("start-agent block --effort high");
  assert.equal(box.role("block"), saved.replace("low", "high"));
  assert.match(await box.exits(1, "start-agent flow --effort high"), /flow\.md:2: options can change only/);
});

Deno.test("a provider never changes, and a failed start leaves the role file and the record", async () => {
  await using box = seatBox();
  await box.ok("quick-start");
  await box.ok("stop-agent reviewer");
  const before = box.ledger();
  assert.equal(await refusal(box, "start-agent reviewer --provider acp"), "provider-fixed");
  box.write({ ".team/current/agents/reviewer.md": roleFile().replace("provider: command", "provider: acp") });
  assert.equal(await refusal(box, "start-agent reviewer"), "provider-fixed");
  assert.equal(await refusal(box, "start-agent reviewer --provider command"), "provider-fixed");

  box.write({ ".team/current/agents/reviewer.md": roleFile() });
  assert.equal(await refusal(box, "start-agent reviewer --prompt New --profile absent"), "unknown-profile");
  assert.deepEqual([box.role("reviewer"), box.ledger()], [roleFile(), before]);
});

Deno.test("role files are put back when the ledger refuses the start", async () => {
  await using box = seatBox();
  await box.ok("quick-start");
  const { parseDocument } = await import("../../../lib/commands/_seats/document.ts");
  const { compileSeat } = await import("../../../lib/commands/_seats/seat.ts");
  const { startSeats } = await import("../../../lib/commands/_seats/start-seats.ts");
  const folder = `${box.project}/.team/current/agents`;
  const seats = ["new", "reviewer"]
    .map((name) => compileSeat(name, parseDocument(`${folder}/${name}.md`, roleFile("cat", true))));
  const before = box.ledger();
  await assert.rejects(startSeats(await box.team(), seats), { code: "agent-running" });
  assert.deepEqual([box.role("reviewer"), exists(`${folder}/new.md`), box.ledger()], [roleFile(), false, before]);
});

Deno.test("start-agent keeps the settings of an agent that has no role file", async () => {
  await using box = seatBox();
  await box.ok("init --no-docs --agents developer");
  assert.equal(await refusal(box, "start-agent developer"), "choice-missing");
  await box.ok("harness set developer command --mode auto --command cat");
  await box.ok("stop-agent developer");
  await box.ok("start-agent developer --effort low");
  const { harness, cwd } = await box.agent("developer");
  assert.deepEqual([harness, cwd], [{ harness: "command", mode: "auto", command: "cat", effort: "low" }, null]);
  await box.ok("add-agent helper --provider command --command cat --bypass false");
  assert.equal(box.git("status", "--porcelain"), "?? .team/");
});

Deno.test("--force replaces only a seat that is proven dead", async () => {
  await using box = seatBox({ "reviewer.md": roleFile("sleep 60") });
  await box.ok("quick-start");
  box.write({ "fresh.md": roleFile("echo reborn") });
  const force = "add-agent reviewer --role-file fresh.md --force";
  assert.match(await box.exits(1, force), /never had a process/);

  await box.ok("send reviewer Work");
  const team = await box.team();
  const root = await eventually(() => readLiveRun(team, "R-0001")?.process);
  assert.match(await box.exits(1, force), /is alive/);
  Deno.kill(supervisorProcess(team).pid, "SIGKILL");
  await eventually(() => !supervisorProcess(team));
  assert.match(await box.exits(1, force), /is alive/);

  await stopTree(root);
  await box.ok(force);
  assert.equal(box.role("reviewer"), roleFile("echo reborn"));
  await eventually(async () => (await box.ok("inbox reviewer")).includes("reborn"));
  assert.match(await box.exits(1, force), /is alive/);
});

Deno.test("attach needs a terminal and a session", async () => {
  await using box = seatBox();
  await box.ok("quick-start");
  assert.equal(await refusal(box, "attach reviewer"), "no-terminal");
  const atTerminal = { io: { ask: () => Promise.resolve("") } };
  assert.equal((await box.json("attach reviewer", atTerminal)).error.code, "no-session");
});
