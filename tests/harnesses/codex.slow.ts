import assert from "node:assert/strict";
import { join } from "pathe";
import { exists } from "../../lib/platform/files.ts";
import { runProcess } from "../../lib/platform/process.ts";
import { contract, workplace } from "./contract.ts";
import { steps } from "./support.ts";

contract("codex");

Deno.test("codex: only an approved command may leave the sandbox, and never in plan", async () => {
  await using place = await workplace("codex");
  const unsandboxed = (cmd) => ({
    tool: "exec_command",
    args: { cmd, login: false, sandbox_permissions: "require_escalated", justification: "It writes outside." },
  });
  await Deno.writeTextFile(place.path("setup.sh"), 'touch "../$1"');
  place.script(steps(unsandboxed("sh setup.sh 'a b'"), unsandboxed("sh setup.sh c; touch ../d"), { say: "Done." }));
  const made = () => ["a b", "c", "d"].filter((name) => exists(join(place.dir, name)));
  await place.run({ mode: "plan", allowedCommands: ["sh setup.sh"] });
  assert.deepEqual(made(), []);
  const { events } = await place.run({ allowedCommands: ["sh setup.sh"] });
  assert.deepEqual(made(), ["a b"]);
  assert.deepEqual(events("denied").map(({ summary }) => summary), ["sh setup.sh c; touch ../d"]);
});

Deno.test("codex: commits in a linked worktree, given git's folders", async () => {
  await using place = await workplace("codex");
  const git = async (...args) => (await runProcess(["git", ...args], place)).stdout.trim();
  const shared = ["objects", "refs", "logs"].map((name) => join(place.dir, "main/.git", name));
  place.script(steps({ shell: "touch a && git add a && git commit -qm mine" }, { say: "Done." }));
  await place.run({ writableDirs: [await git("rev-parse", "--absolute-git-dir"), ...shared] });
  assert.equal(await git("log", "-1", "--format=%s"), "mine");
});
