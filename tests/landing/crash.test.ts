import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { eventually } from "../support/sandbox.ts";
import { Crew } from "./support.ts";

const MAIN = fileURLToPath(new URL("../../main.ts", import.meta.url));
const KILL = 'kill -9 $(cat "$HOME/pid")';

/** Runs `pr merge --all` as a process of its own, which a hook kills, and waits until its git has ended too. */
async function crash(crew, state, ref, then) {
  const { box } = crew;
  const when = `[ $1 = ${state} ] && grep -q ${ref} || exit 0`;
  crew.hook("reference-transaction", `${when}\necho $PPID > "$HOME/git"\n${KILL}\n${then}`);
  const args = ["-c", 'echo $$ > "$HOME/pid"; exec deno run -A --no-check "$0" pr merge --all', MAIN];
  const options = { args, cwd: box.project, env: box.env, clearEnv: true };
  assert.equal((await new Deno.Command(`${box.bin}/sh`, options).output()).signal, "SIGKILL");
  const probe = ["-o", "stat=", "-p", Deno.readTextFileSync(`${box.env.HOME}/git`).trim()];
  await eventually(async () => {
    const { stdout } = await new Deno.Command(`${box.bin}/ps`, { args: probe }).output();
    return /^\s*(Z|$)/.test(new TextDecoder().decode(stdout));
  });
  Deno.removeSync(`${box.project}/.git/hooks/reference-transaction`);
}

async function assertLandedOnce(crew) {
  const { box } = crew;
  const task = await box.task("a");
  assert.deepEqual([task.status, task.mergeCommit], ["done", box.git("rev-list", "--merges", "main")]);
  assert.deepEqual([crew.branches, box.git("status", "--porcelain")], [["main"], ""]);
  assert.equal(crew.show("docs/Team/Archive.md").match(/^## T-/gm).length, 1);
  await box.ok("ledger verify");
}

for (
  const [step, ...when] of [
    ["between the files and the branch", "prepared", "refs/heads/main", "exit 1"],
    ["once the base has moved", "committed", "refs/heads/main", ""],
    ["while the branch is deleted", "committed", "refs/heads/developer", ""],
  ]
) {
  Deno.test(`the next command completes a landing that was killed ${step}`, async () => {
    using crew = await Crew.start({ docs: true });
    await crew.approved("a", { a: "a\n" });
    await crash(crew, ...when);
    if (when[0] === "committed") crew.box.commit({ later: "" });
    await assertLandedOnce(crew);
  });
}

Deno.test("when git is killed too, its lock and the files are named, and the landing ends once it is gone", async () => {
  using crew = await Crew.start({ docs: true });
  await crew.approved("a", { a: "a\n" });
  await crash(crew, "prepared", "refs/heads/main", "kill -9 $PPID");
  assert.match(await crew.box.exits(1, "pr merge --all"), /\.lock[^]*half-written: AGENTS.md, a,/);
  for (const lock of ["HEAD", "refs/heads/main"]) Deno.removeSync(`${crew.box.project}/.git/${lock}.lock`);
  await assertLandedOnce(crew);
});
