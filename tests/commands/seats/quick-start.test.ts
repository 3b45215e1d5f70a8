import assert from "node:assert/strict";
import { exists } from "../../../lib/platform/files.ts";
import { roleFile, seatBox } from "../../support/seats.ts";

Deno.test("quick-start, send, inbox, status and shutdown; an idle seat has no run", async () => {
  await using box = seatBox({ "reviewer.md": roleFile("pwd; cat") });
  const head = box.git("rev-parse", "HEAD");
  assert.match(await box.ok("quick-start .team/current"), /reviewer +command +mode edit/);
  const status = await box.json("status");
  assert.deepEqual([status.ok, status.ready, status.supervised, status.runs], [true, true, false, 0]);

  const answer = await box.ask(`${box.project}::current/reviewer`, "Review this change");
  for (const part of [box.project, "Review the change.", "Keep the product correct.", "Review this change"]) {
    assert.ok(answer.includes(part), part);
  }
  assert.match(await box.ok("inbox reviewer -n 3"), /MSG-0001 user -> reviewer: answered/);
  await box.ok("shutdown --workspace .");
  assert.equal(box.git("rev-parse", "HEAD"), head);
  assert.equal(box.git("status", "--porcelain"), "?? .team/");
});

Deno.test("files as people save them give the same seat", async () => {
  const body = "检查改动。\nПроверь всё.";
  const plain = roleFile("cat", true, body);
  await using box = seatBox({
    "plain.md": plain,
    "Windows.MD": `\uFEFF${plain.replaceAll("\n", "\r\n")}`,
    "loose.md":
      `\n\n--- \n# mine\nProvider: Command\nDangerously-Skip-Permissions: "TRUE"\nCOMMAND: cat\n---  \n\n${body}\n\n`,
    "审查.md": plain.replace("---\n", "---\nagent_id: named\n"),
    ".#lock.md": "---",
  });
  assert.equal((await box.json("quick-start")).agents.length, 4);
  for (const name of ["plain", "windows", "loose", "named"]) {
    const { harness, prompt } = await box.agent(name);
    assert.deepEqual([harness, prompt], [{ harness: "command", mode: "bypass", command: "cat" }, body], name);
  }
});

Deno.test("a legacy role file starts as it is, with no bypass, and with no provider chosen for the user", async () => {
  const legacy =
    "---\nname: Old Hand\nrole: 审查员\ncommand: cat\ntools: [read]\npermission_mode: bypass\n---\nLook.\n";
  await using box = seatBox({ "old.md": legacy });
  assert.match(await box.exits(1, "quick-start"), /old\.md names no provider/);
  box.write({ ".team/current/TEAM.md": "---\nprovider: command\n---\nGoal\n" });
  const output = await box.ok("quick-start");
  assert.match(output, /old gets no bypass/);
  assert.match(output, /configure nothing: tools, permission_mode/);
  assert.match(output, /the agent is old, after the file/);
  const { harness, prompt } = await box.agent("old");
  assert.deepEqual([harness, prompt], [
    { harness: "command", mode: "edit", command: "cat" },
    "Your role: 审查员\n\nLook.",
  ]);
  assert.equal(box.role("old"), legacy);
});

Deno.test("a faulty role file is named with its line and cause, and nothing is set up", async () => {
  await using box = seatBox();
  const faults = [
    ["---\nprovider: command\n", /bad\.md:1: .*no closing/],
    ["---\nmodel: m\nprovider: pie\n---\n", /bad\.md:3: there is no harness named "pie"/],
    ["---\r\nprovider: pi\r\ndangerously_skip_permissions: maybe\r\n---\r\n", /bad\.md:3: .*true or false/],
    ["---\nprovider: pi\nProvider: codex\n---\n", /bad\.md:3: provider is given twice/],
    ["---\nprovider: pi\nrole: a: b\n---\n", /bad\.md:3: the front matter is not YAML/],
    ["---\nprovider: [pi]\n---\n", /bad\.md:2: provider must be one value/],
    ["---\nprovider:pi\n---\n", /bad\.md:2: .*space after the colon/],
    ["---\nprovider: pi\nmodel: --yolo\n---\n", /bad\.md:3: model must be one word/],
    ["---\nprovider: pi\nmodel: luna\n---\n", /bad\.md: pi needs a qualified model id/],
    ["---\nprovider: codex\n---\n", /codex is not installed/],
    ["-\0-\0-\0", /bad\.md: it is not UTF-8/],
    ["x".repeat(100_001), /bad\.md: it is over the limit/],
  ];
  for (const [text, expected] of faults) {
    box.write({ ".team/current/agents/bad.md": text });
    assert.match(await box.exits(1, "quick-start"), expected);
    assert.ok(!exists(`${box.project}/.pi`));
  }
});

Deno.test("a second quick-start adds seats, restarts none, and takes over no other team", async () => {
  await using box = seatBox();
  await box.ok("quick-start");
  const before = box.ledger();
  assert.match(await box.ok("quick-start"), /was running already/);
  box.write({ "new.md": roleFile(), "reviewer.md": roleFile("cat", true) }, `${box.project}/.team/current/agents`);
  assert.equal((await box.json("quick-start")).error.code, "agent-running");
  box.write({ "other/current/TEAM.md": "Goal", "other/current/agents/a.md": roleFile() });
  assert.equal((await box.json("quick-start other/current")).error.code, "team-exists");
  assert.equal(box.ledger(), before);

  await box.ok("shutdown");
  await box.ok("quick-start");
  assert.equal((await box.agent("reviewer")).harness.mode, "bypass");
  assert.equal((await box.agent("new")).stopped, false);
});
