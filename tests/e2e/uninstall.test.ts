import assert from "node:assert/strict";
import { exists } from "../../lib/platform/files.ts";
import { isRunning, scriptedTeam } from "../support/crew.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";

Deno.test("uninstall stops agents, saves their work, and leaves only what was the user's", async () => {
  using box = await scriptedTeam({
    work:
      'echo one > kept.txt; git add kept.txt; git commit -qm one; echo two > loose.txt; echo $$ > "$OUT/pid"; exec sleep 300',
  });
  box.write({ "mine.txt": "mine\n", ".pi/settings.json": "{}" });
  await box.ok("task add developer One");
  const started = box.exits(1, "start --watch");
  const pid = await eventually(() => box.hasOutput("pid") && box.output("pid"));

  assert.ok((await box.json("uninstall --dry-run")).removed.length > 2);
  assert.equal(isRunning(pid), true);
  await box.ok("ledger verify");

  const { rescued, records } = await box.json("uninstall");
  await started;
  assert.equal(isRunning(pid), false);
  const saved = rescued.flatMap((ref) => box.git("ls-tree", "--name-only", ref).split("\n"));
  assert.ok(saved.includes("kept.txt") && saved.includes("loose.txt"), saved.join());
  assert.equal(box.git("branch", "--format=%(refname:short)"), "main");
  assert.equal(box.git("worktree", "list").split("\n").length, 1);
  assert.equal(box.git("status", "--porcelain", "--ignored", "-uall"), "?? .pi/settings.json\n?? mine.txt");
  assert.ok(exists(`${records}/Teams/MyProject/Ledger.jsonl`) && !exists(`${box.project}/.git/teamwork`));
  await box.ok("init");
});

Deno.test("uninstall after init gives the repository back as it was", async () => {
  using box = Sandbox.repository({ "AGENTS.md": "# Rules\r\n\r\nBe kind.\r\n" });
  await box.ok("init");
  box.write({ "docs/Team/Plan.md": "My own plan\n" });
  await box.ok("uninstall");
  assert.equal(box.git("status", "--porcelain", "--ignored", "-uall"), "?? docs/Team/Plan.md");
  assert.match(await box.exits(1, "uninstall"), /no team/);
});
